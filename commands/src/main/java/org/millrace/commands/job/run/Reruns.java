package org.millrace.commands.job.run;

import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Sweeps;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.Usage;

/** {@code qrerun}. With force it does not wait for the agent, and applies to any job but an interactive one. */
public final class Reruns {
    private Reruns() {}

    public static void rerun(JobStep jobs, JobCommand.Rerun command) {
        Job job = Access.jobOrArray(jobs, command.job());
        jobs.step().require(Role.OPERATOR);
        if (!job.isActive() || job.phase() == Phase.EXITING) {
            throw PbsError.BAD_STATE.exception();
        }
        if (job.isInteractive()) {
            throw PbsError.NOT_RERUNNABLE.exception().advising("an interactive job would have no terminal; use qdel");
        }
        if (!job.isRerunnable() && !command.force()) {
            throw PbsError.NOT_RERUNNABLE.exception();
        }
        if (!job.id().array()) {
            rerunOne(jobs, job, command.force());
        } else if (!sweep(
                jobs,
                new JobCommand.ContinueRerun(
                        Sweeps.begin(jobs, job, Access.indices(command.job())), command.force()))) {
            throw PbsError.BAD_STATE.exception();
        }
    }

    public static boolean sweep(JobStep jobs, JobCommand.ContinueRerun command) {
        return Sweeps.advance(
                jobs,
                command.sweep(),
                subjob -> subjob.isAt(Run.Stage.REQUEUING)
                        || ((subjob.isAt(Run.Stage.RUNNING) || subjob.isAt(Run.Stage.PROVISIONING))
                                && Sweeps.hadStarted(subjob, command.sweep())),
                subjob -> rerunOne(jobs, subjob, command.force()),
                rest -> new JobCommand.ContinueRerun(rest, command.force()));
    }

    private static void rerunOne(JobStep jobs, Job job, boolean force) {
        if (job.phase() == Phase.PROVISIONING) {
            ProvisioningRuns.stop(jobs, job, "");
            return;
        }
        if (job.isAt(Run.Stage.RUNNING)) {
            jobs.emit(new JobEvent.RerunRequested(job.id()));
        }
        if (force) {
            RunEnds.requeueOnRequest(jobs, job, Usage.NONE);
        }
    }
}
