package org.millrace.scheduler;

import java.time.Instant;
import java.util.Optional;
import org.millrace.owner.Step;
import org.millrace.schemas.backfill.BackfillEvent;

/** Runs a pass whenever a queue's window or dedicated time opens or closes. */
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

    static void watch(SchedulerState state, Step step) {
        Optional<Instant> next = state.planner(step).hours().nextChange(step.now());
        if (!next.equals(state.windowWatch().due())) {
            step.emit(new BackfillEvent.WindowsWatched(next.orElse(null)));
        }
    }
}
