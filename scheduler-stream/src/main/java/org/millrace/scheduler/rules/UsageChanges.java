package org.millrace.scheduler.rules;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.millrace.model.access.Role;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.fairshare.Metering;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.fairshare.FairshareCommand;
import org.millrace.schemas.fairshare.FairshareEvent;

/** Changes of fairshare usage, by time and by {@code pbsfs}. Each may change the order of the waiting jobs. */
public final class UsageChanges {
    private UsageChanges() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(
                        FairshareCommand.SetUsage.class,
                        (state, set, step) ->
                                asManager(state, step, metering -> metering.set(set.entity(), set.usage())))
                .on(
                        FairshareCommand.DecayUsage.class,
                        (state, decay, step) -> asManager(state, step, Metering::decayNow))
                .on(FairshareCommand.TrimUsage.class, (state, trim, step) -> asManager(state, step, Metering::trim))
                .apply(
                        FairshareEvent.UsageCharged.class,
                        (state, event, at) -> state.usage().charge(event.charges()))
                .apply(
                        FairshareEvent.UsageSet.class,
                        (state, event, at) -> state.usage().set(event.entity(), event.usage()))
                .apply(
                        FairshareEvent.UsageDecayed.class,
                        (state, event, at) -> state.usage().decay(event.factor()))
                .apply(
                        FairshareEvent.UsageForgotten.class,
                        (state, event, at) -> event.entities().forEach(state.usage()::forget))
                .apply(
                        FairshareEvent.UsageMetered.class,
                        (state, event, at) -> state.usage().setMeter(event.meter()));
    }

    public static Optional<Instant> nextDue(SchedulerState state) {
        return Metering.nextDue(state.usage(), state.ledger());
    }

    public static void onDeadline(SchedulerState state, Step step) {
        if (nextDue(state).filter(due -> !due.isAfter(step.now())).isPresent()) {
            state.metering(step).catchUp();
            reorder(state, step);
        }
    }

    private static void asManager(SchedulerState state, Step step, Consumer<Metering> change) {
        step.require(Role.MANAGER);
        change.accept(state.metering(step));
        reorder(state, step);
    }

    /** Unless jobs wait for or preempt each other, a new order lets none start that could not before. */
    private static void reorder(SchedulerState state, Step step) {
        if (state.planner(step).isStrict()
                || state.planner(step).order().precedence().readsShares()) {
            Vacating.refill(state, step);
        }
    }
}
