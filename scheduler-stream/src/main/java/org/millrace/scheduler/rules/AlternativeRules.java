package org.millrace.scheduler.rules;

import java.util.List;
import org.millrace.model.job.JobId;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.backlog.Deferrals;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** The ends of {@code alt_wait}s, and the record of attempts. */
public final class AlternativeRules {
    private static final int JOBS_PER_STEP = 256;

    private AlternativeRules() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.apply(
                        SchedulerEvent.WaitsEnded.class,
                        (state, event, at) ->
                                event.jobs().forEach(job -> state.backlog().endWaits(job, at)))
                .apply(SchedulerEvent.Attempted.class, (state, event, at) -> {});
    }

    /** The pass waits until all that is due has been let in, so that a later job cannot overtake. */
    public static void onDeadline(SchedulerState state, Step step) {
        Deferrals deferrals = state.backlog().deferrals();
        List<JobId> due = deferrals.dueBy(step.now(), JOBS_PER_STEP);
        if (due.isEmpty()) {
            return;
        }
        step.emit(new SchedulerEvent.WaitsEnded(due));
        if (deferrals.dueBy(step.now(), 1).isEmpty()) {
            SchedulingPass.run(state, step);
            Reviews.hasten(state, step);
        } else if (!state.agenda().isPassUnfinished()) {
            step.emit(new SchedulerEvent.PassPaused());
            step.sendToSelf(new SchedulerCommand.ContinuePass());
        }
    }
}
