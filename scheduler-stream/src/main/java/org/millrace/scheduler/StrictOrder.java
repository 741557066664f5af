package org.millrace.scheduler;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/** What becomes, in one pass, of the jobs that cannot start: they are passed over, promised a time, or waited for. */
final class StrictOrder {
    private final SchedulerState state;
    private final Planner planner;
    private final Backfill backfill;
    private final Instant now;

    /** Whether no top job can start sooner than it could after the last pass. */
    private boolean settled;

    /** Without backfill, the job that all later ones wait for. */
    private @Nullable JobId blocker;

    /** @param nothingFreed since the last pass, only waiting jobs have come or gone */
    StrictOrder(SchedulerState state, Planner planner, Backfill backfill, Instant now, boolean nothingFreed) {
        this.state = state;
        this.planner = planner;
        this.backfill = backfill;
        this.now = now;
        this.settled = nothingFreed && state.topJobs().all().stream().allMatch(state::isCurrent);
    }

    /** Why a request that could start, but for the other waiting jobs, has been left by a finished pass. */
    static Optional<WaitReason> reason(SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        if (!planner.isStrict() || state.agenda().isPassUnfinished()) {
            return Optional.empty();
        }
        return Optional.of(WaitReason.of(
                planner.backfillDepth() == 0 ? WaitReason.Rule.STRICT_ORDER : WaitReason.Rule.CALENDAR_CONFLICT));
    }

    boolean wantsTopJobs() {
        return backfill.size() < planner.backfillDepth();
    }

    /** If so, all that was blocked behind the top jobs still is. */
    boolean isAsBefore() {
        return settled
                && planner.backfillDepth() > 0
                && !wantsTopJobs()
                && backfill.size() == state.topJobs().all().size();
    }

    /** Whether nothing further down the order can start. */
    boolean endsPassAt(Turn turn) {
        return holdsBack(turn) && state.bookings().isEmpty();
    }

    /** A job's other requests are still tried, and the jobs of a reservation wait for no others. */
    boolean holdsBack(Turn turn) {
        return blocker != null
                && !blocker.equals(turn.job())
                && !state.bookings().confines(turn.queue());
    }

    void started(JobId job) {
        if (state.backlog().classesOf(job).isEmpty()) {
            backfill.release(job);
            blocker = job.equals(blocker) ? null : blocker;
        }
    }

    /** Takes note of a request that cannot start. True if the next one of its class may become a top job too. */
    boolean failed(RequestClass waiting, Turn turn) {
        if (!planner.isStrict()
                || waiting.denial().isPresent()
                || state.bookings().confines(turn.queue())) {
            return false;
        }
        if (planner.backfillDepth() == 0) {
            Contender contender = contender(turn);
            if (planner.hours().check(turn.queue(), now, contender.length()).isEmpty()
                    && backfill.isEverPossible(contender)) {
                blocker = turn.job();
            }
            return false;
        }
        if (wantsTopJobs() && !backfill.hasPromised(turn.job())) {
            backfill.promise(contender(turn), !settled);
            settled = settled && state.topJobs().all().containsAll(backfill.topJobs());
        }
        return wantsTopJobs() && backfill.hasPromised(turn.job());
    }

    /** @param complete the pass has seen every job that could be a top job */
    void record(boolean complete, Step step) {
        for (TopJob top : List.copyOf(state.topJobs().all())) {
            if (!backfill.hasPromised(top.job()) && (complete || !state.isCurrent(top))) {
                step.emit(new BackfillEvent.EstimateDropped(top.job()));
            }
        }
        for (TopJob top : backfill.topJobs()) {
            if (!state.topJobs().of(top.job(), top.version()).equals(Optional.of(top))) {
                step.emit(new BackfillEvent.Estimated(top));
            }
        }
    }

    private Contender contender(Turn turn) {
        return planner.contender(state.backlog().candidate(turn), turn.request());
    }
}
