package org.millrace.commands.job.suspension;

import java.util.function.BiConsumer;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.step.JobStep;
import org.millrace.owner.Rules;
import org.millrace.schemas.suspension.SuspensionCommand;

/** How suspension and preemption join a job shard's rules. */
public final class SuspensionRules {
    private SuspensionRules() {}

    public static void addTo(Rules.Builder<JobState> rules) {
        rules.on(SuspensionCommand.PreemptJobs.class, inStep(Preemptions::spread))
                .on(SuspensionCommand.PreemptListed.class, inStep(Preemptions::forList))
                .on(SuspensionCommand.Preempt.class, inStep(Preemptions::forScheduler))
                .on(SuspensionCommand.ConfirmStop.class, inStep(Stops::confirm))
                .on(SuspensionCommand.Resume.class, inStep(Stops::resume))
                .on(SuspensionCommand.RefuseResume.class, inStep(Stops::refuseResume))
                .on(SuspensionCommand.ReportPart.class, inStep(Gatherings::take))
                .on(SuspensionCommand.ContinueSuspension.class, inStep(SuspendSignals::sweep));
    }

    private static <C> Rules.Decider<JobState, C> inStep(BiConsumer<JobStep, C> decider) {
        return (state, command, step) -> JobStep.run(state, step, jobs -> decider.accept(jobs, command));
    }
}
