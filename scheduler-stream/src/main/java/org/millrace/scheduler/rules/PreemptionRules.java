package org.millrace.scheduler.rules;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.millrace.model.calendar.Span;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.calendar.Room;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.pass.Proposals;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.preemption.PreemptionBook;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.PreemptionEvent;
import org.millrace.schemas.suspension.PreemptionRow.Outcome;
import org.millrace.schemas.suspension.PreemptionRow.Preemptor;
import org.millrace.schemas.suspension.Victim;

/**
 * Follows a preemption from the request to the victims' shards until all have answered. The ledger holds a place for the
 * urgent job meanwhile, so that nobody else gets what comes free.
 */
public final class PreemptionRules {
    private static final Duration SPARING = Duration.ofSeconds(10);

    private PreemptionRules() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(PauseCommand.NoteNotPreempted.class, PreemptionRules::refused)
                .apply(
                        PreemptionEvent.PreemptionBegan.class,
                        (state, event, at) -> state.preemptions().begin(event))
                .apply(
                        PreemptionEvent.VictimAnswered.class,
                        (state, event, at) -> state.preemptions().answer(event.allocation(), event.preempted()))
                .apply(
                        PreemptionEvent.PreemptionEnded.class,
                        (state, event, at) -> state.preemptions().end(event.allocation()))
                .apply(
                        PreemptionEvent.RunsSpared.class,
                        (state, event, at) -> event.allocations()
                                .forEach(id -> state.preemptions().spare(id, event.until())))
                .apply(
                        PreemptionEvent.SparingEnded.class,
                        (state, event, at) -> event.allocations().forEach(state.preemptions()::stopSparing));
    }

    /** To be called once the ledger shows that these runs are suspended or gone. */
    static void madeWay(List<Long> allocations, SchedulerState state, Step step) {
        allocations.stream()
                .filter(id -> state.preemptions().underWay(id).isPresent())
                .forEach(id -> step.emit(new PreemptionEvent.VictimAnswered(id, true)));
        settle(state, step);
    }

    /** Gives up the places of jobs that have been withdrawn or altered. True if there were any. */
    static boolean dropStalePlaces(SchedulerState state, Step step) {
        if (state.preemptions().preemptors().isEmpty()) {
            return false;
        }
        List<Long> stale = state.preemptions().preemptors().stream()
                .flatMap(preemptor -> state.ledger().holding(preemptor.allocation()).stream())
                .filter(place -> state.backlog().sourceOf(place).isEmpty())
                .map(Holding::id)
                .toList();
        if (!stale.isEmpty()) {
            step.emit(new SchedulerEvent.Freed(stale));
            settle(state, step);
        }
        return !stale.isEmpty();
    }

    public static void onDeadline(SchedulerState state, Step step) {
        PreemptionBook book = state.preemptions();
        if (book.nextDue().filter(due -> !due.isAfter(step.now())).isEmpty()) {
            return;
        }
        List<Long> rested = book.sparedUntil(step.now());
        if (!rested.isEmpty()) {
            step.emit(new PreemptionEvent.SparingEnded(rested));
        }
        book.preemptors().stream()
                .filter(preemptor -> !preemptor.due().isAfter(step.now()))
                .forEach(preemptor -> book.victims(preemptor, Outcome.AWAITED::equals)
                        .forEach(victim -> fail(victim.allocation(), step)));
        settle(state, step);
        Vacating.refill(state, step);
    }

    private static void refused(SchedulerState state, PauseCommand.NoteNotPreempted note, Step step) {
        if (state.preemptions().underWay(note.allocation()).isPresent()) {
            fail(note.allocation(), step);
            settle(state, step);
            Vacating.refill(state, step);
        }
    }

    private static void fail(long victim, Step step) {
        step.emit(new PreemptionEvent.VictimAnswered(victim, false));
        step.emit(new PreemptionEvent.RunsSpared(List.of(victim), step.now().plus(SPARING)));
    }

    private static void settle(SchedulerState state, Step step) {
        state.preemptions().preemptors().stream()
                .filter(state.preemptions()::isAnswered)
                .forEach(preemptor -> settle(preemptor, state, step));
    }

    private static void settle(Preemptor preemptor, SchedulerState state, Step step) {
        PreemptionBook book = state.preemptions();
        List<Victim> preempted = book.victims(preemptor, Outcome.PREEMPTED::equals);
        List<Victim> failed = book.victims(preemptor, Outcome.FAILED::equals);
        Holding place = state.ledger().holding(preemptor.allocation()).orElse(null);
        boolean clear = place != null && isClear(place, state, step);
        // A later job may have been given a place beside it, and that one's victims may still be there.
        if (place != null
                && !clear
                && failed.isEmpty()
                && book.awaitsAny()
                && preemptor.due().isAfter(step.now())) {
            return;
        }
        step.emit(new PreemptionEvent.PreemptionEnded(preemptor.job(), preemptor.allocation(), preempted, failed));
        if (place != null) {
            step.emit(new SchedulerEvent.Freed(List.of(place.id())));
            if (!(clear && start(place, state, step)) && failed.isEmpty()) {
                step.emit(new PreemptionEvent.RunsSpared(
                        preempted.stream().map(Victim::allocation).toList(),
                        step.now().plus(SPARING)));
            }
        }
    }

    private static boolean isClear(Holding place, SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        Ledger ledger = state.ledger();
        Applicant job = new Applicant(place.holder(), Collections.emptySortedMap(), place.amounts());
        return place.allocation().slots().stream()
                        .allMatch(slot -> ledger.node(slot.vnode())
                                        .filter(vnode -> vnode.up() && !vnode.offline())
                                        .isPresent()
                                && !ledger.loadOf(slot.vnode()).isInMaintenance())
                && planner.policy()
                        .check(job, ledger.running().after(List.of(RunningTotals.Change.ending(place))))
                        .isEmpty()
                && new Room(planner.calendar(step.now()), place, place.allocation(), List.of())
                        .isFree(Span.lasting(step.now(), Walltimes.held(place.amounts())));
    }

    /** The job gets a new allocation on the same vnodes, since only now is it known which GPUs are free. */
    private static boolean start(Holding place, SchedulerState state, Step step) {
        Candidate job = state.backlog().offer(place.job()).orElseThrow().candidate();
        Optional<Holding> planned = state.planner(step)
                .planOn(
                        place.allocation(),
                        state.classOf(job.job(), place.allocation().request()),
                        job,
                        step.now());
        planned.ifPresent(holding -> {
            step.emit(new SchedulerEvent.Allocated(holding));
            Proposals proposals = new Proposals(step);
            proposals.add(holding);
            proposals.send();
        });
        return planned.isPresent();
    }
}
