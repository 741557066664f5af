package org.millrace.scheduler.rules;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.backfill.BackfillEvent;

/** Runs a pass whenever the window of a queue, a policy or dedicated time opens or closes, and at each iteration. */
public final class WindowChanges {
    private WindowChanges() {}

    public static void onDeadline(SchedulerState state, Step step) {
        if (state.windowWatch().due().filter(due -> !due.isAfter(step.now())).isPresent()) {
            state.planner(step).hours().forget();
            watch(state, step);
            SchedulingPass.run(state, step);
            Reviews.hasten(state, step);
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
