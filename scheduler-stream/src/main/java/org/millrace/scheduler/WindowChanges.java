package org.millrace.scheduler;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.owner.Step;
import org.millrace.schemas.backfill.BackfillEvent;

/** Runs a pass whenever the window of a queue, a policy or dedicated time opens or closes, and at each iteration. */
final class WindowChanges {
    private WindowChanges() {}

    static void onDeadline(SchedulerState state, Step step) {
        if (state.windowWatch().due().filter(due -> !due.isAfter(step.now())).isPresent()) {
            state.planner(step).hours().forget();
            watch(state, step);
            SchedulingPass.run(state, step);
            Reviews.hasten(state, step);
        }
    }

    /** Without a calendar, a pass that no change has prompted could only repeat the last one. */
    static void watchIteration(SchedulerState state, Planner planner, Step step) {
        if ((planner.isStrict() || !state.bookings().isEmpty())
                && state.backlog().classes().size() > 0) {
            Instant latest = step.now().plus(planner.settings().iteration());
            if (state.windowWatch().due().map(latest::isBefore).orElse(true)) {
                step.emit(new BackfillEvent.WindowsWatched(latest));
            }
        }
    }

    static void watch(SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        Optional<Instant> next = Stream.of(
                        planner.hours().nextChange(step.now()),
                        planner.settings().nextChange())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
        if (!next.equals(state.windowWatch().due())) {
            step.emit(new BackfillEvent.WindowsWatched(next.orElse(null)));
        }
    }
}
