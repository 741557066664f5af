package org.millrace.commands.job.ending;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.suspension.Watches;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Fate;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;

/** The two ways that a run's allocation is given back, finishing and requeueing, and all that follows from each. */
public final class Endings {
    private Endings() {}

    public static void finish(JobStep jobs, Job job, JobEnd end) {
        jobs.emit(new JobEvent.Finished(job.id(), end));
        jobs.mail().finished(job, end);
        job.run().ifPresent(run -> jobs.free(run.allocation()));
        Watches.runEnded(jobs, job.id());
        if (job.id().isSubjob()) {
            finishIfEmpty(jobs, job.id().parent());
            return;
        }
        if (job.waits().linked()) {
            Fate fate = jobs.state().stub(job.id().number()).orElseThrow().fate();
            jobs.step().sendToSelf(new JobCommand.NotifyDependents(job.id(), fate));
        }
        Long group = job.waits().runOneGroup();
        if (group != null) {
            jobs.send(group, new JobCommand.LeaveRunOne(group, job.id(), job.hasTurn()));
        }
        Deletion deletion = job.progress().deletion();
        if (deletion != null && deletion.purge()) {
            jobs.emit(new JobEvent.Purged(job.id(), job.payload()));
        }
    }

    /** An array ends with its last subjob. */
    static void finishIfEmpty(JobStep jobs, JobId id) {
        jobs.state()
                .find(id)
                .filter(array -> array.unfinished() == 0)
                .ifPresent(array -> finish(jobs, array, endOf(array, jobs.now())));
    }

    private static JobEnd endOf(Job array, Instant now) {
        int status = requireNonNull(array.subjobs()).exitStatus();
        if (!array.hasStarted()) {
            return JobEnd.unreported(JobEnd.Cause.DELETED, null, now, "");
        }
        return array.progress().deletion() == null
                ? JobEnd.unreported(JobEnd.Cause.EXITED, status, now, "")
                : JobEnd.unreported(JobEnd.Cause.DELETED, Math.max(1, status), now, "");
    }

    public static void requeue(JobStep jobs, Job job, JobEvent.Requeued requeued) {
        giveBack(jobs, job, requeued);
    }

    /** Requeues a job whose script has not started. */
    public static void stopProvisioning(JobStep jobs, Job job, int failures, String note) {
        giveBack(jobs, job, new JobEvent.ProvisioningStopped(job.id(), failures, note));
    }

    /** Puts a system hold on a job, or on a subjob's array, that has been requeued too often. */
    public static void holdUnstartable(JobStep jobs, Job job, String reason) {
        Job whole = jobs.state().get(job.id().parent());
        jobs.emit(new JobEvent.Held(whole.id(), "s", reason));
        if (!whole.holds().contains("s")) {
            jobs.mail().held(whole, reason);
        }
    }

    private static void giveBack(JobStep jobs, Job job, JobEvent endOfRun) {
        jobs.emit(endOfRun);
        jobs.free(job.run().orElseThrow().allocation());
        Watches.runEnded(jobs, job.id());
        Long group = job.waits().runOneGroup();
        if (group != null) {
            jobs.send(group, new JobCommand.YieldTurn(group, job.id()));
        }
    }
}
