package org.millrace.scheduler.pass;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.order.Precedence;
import org.millrace.scheduler.preemption.VictimChoice;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;

/** One pass's attempts to make room for jobs that cannot start. */
final class Preempting {
    /** Each goes through the whole ledger, so a pass goes on in another step after so many. */
    private static final int PREEMPTIONS_PER_STEP = 16;

    private final SchedulerState state;
    private final Step step;
    private final Planner planner;
    private final Backfill backfill;
    private final Calendar calendar;
    private @Nullable VictimChoice choice;
    private @Nullable Long lowestRunning;
    private int begun;

    Preempting(SchedulerState state, Step step, Backfill backfill, Calendar calendar) {
        this.state = state;
        this.step = step;
        this.planner = state.planner(step);
        this.backfill = backfill;
        this.calendar = calendar;
    }

    boolean isSpent() {
        return begun >= PREEMPTIONS_PER_STEP;
    }

    /** Whether any job of a lower level was running when this was first asked. */
    boolean couldHelp(Candidate job) {
        Precedence precedence = planner.order().precedence();
        if (precedence.isFlat()) {
            return false;
        }
        long level = state.levelOf(job.holder(), step);
        if (level <= precedence.lowest()) {
            return false;
        }
        if (lowestRunning == null) {
            lowestRunning = state.ledger().running().holders().stream()
                    .mapToLong(holder -> state.levelOf(holder, step))
                    .min()
                    .orElse(Long.MAX_VALUE);
        }
        return lowestRunning < level;
    }

    /** Whether there are victims whose going would let this request start. It records nothing. */
    boolean couldMakeRoomFor(Candidate job, int request) {
        return planFor(planner.contender(job, request)).isPresent();
    }

    /** Asks victims to make way for the first request that this lets start, and keeps its place. False if there is none. */
    boolean makeRoomFor(Candidate job) {
        for (int request = 0; request < state.backlog().classesOf(job.job()).size(); request++) {
            if (makeRoomFor(planner.contender(job, request))) {
                return true;
            }
        }
        return false;
    }

    private Optional<VictimChoice.Plan> planFor(Contender contender) {
        JobId job = contender.candidate().job();
        if (!planner.waitsOnlyForRoom(state.classOf(job, contender.index()), contender, step.now())) {
            return Optional.empty();
        }
        if (choice == null) {
            choice = new VictimChoice(
                    state,
                    step.config(),
                    planner.settings(),
                    planner.policy(),
                    planner.order().precedence(),
                    calendar);
        }
        return choice.choose(contender, backfill.promisedToOthers(job));
    }

    private boolean makeRoomFor(Contender contender) {
        Candidate job = contender.candidate();
        VictimChoice.Plan plan = planFor(contender).orElse(null);
        Allocation place = plan == null
                ? null
                : planner.placer()
                        .allocate(step.shard().partition(), contender.index(), plan.picks())
                        .orElse(null);
        if (plan == null || place == null) {
            return false;
        }
        Evictions.begin(
                Holding.of(job, place, contender.applicant().amounts(), Holding.GrantState.DEFERRED),
                plan.victims(),
                state,
                step);
        begun++;
        return true;
    }
}
