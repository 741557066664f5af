package org.millrace.commands.job.queue;

import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Phase;

/** {@code qorder}: two waiting jobs swap ranks, by way of both their shards. */
public final class Ordering {
    private Ordering() {}

    public static void order(JobStep jobs, JobCommand.Order command) {
        Job job = waiting(jobs, command.job());
        JobSpec spec = job.spec();
        jobs.step()
                .handOver(
                        Address.job(command.other().number()),
                        new JobCommand.SwapRank(command.other(), job.id(), spec.queue(), spec.rank()));
    }

    public static void swap(JobStep jobs, JobCommand.SwapRank command) {
        Job job = waiting(jobs, command.job());
        JobSpec spec = job.spec();
        if (!spec.queue().equals(command.queue())) {
            QueueExchange.propose(jobs, job, command);
            return;
        }
        jobs.emit(new JobEvent.Reordered(job.id(), command.rank(), command.first()));
        jobs.step()
                .handOver(
                        Address.job(command.first().number()),
                        new JobCommand.TakeRank(command.first(), job.id(), spec.queue(), spec.rank()));
    }

    /** A job that has finished or moved meanwhile has no use for the rank. */
    public static void take(JobStep jobs, JobCommand.TakeRank command) {
        jobs.state()
                .find(command.job())
                .filter(job -> job.spec().queue().equals(command.queue()))
                .ifPresent(job -> jobs.emit(new JobEvent.Reordered(job.id(), command.rank(), command.other())));
    }

    private static Job waiting(JobStep jobs, JobRef ref) {
        Job job = Access.whole(jobs, ref);
        if (job.run().isPresent() || job.phase() == Phase.EXITING) {
            throw PbsError.BAD_STATE.exception();
        }
        return job;
    }
}
