package org.millrace.commands.job.queue;

import java.util.List;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.config.Config;
import org.millrace.model.partition.Partitions;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;

/** Keeps each job in the partition that the configuration gives it. A run stays where it is; the next one follows. */
public final class Repartitioning {
    private static final int JOBS_AT_ONCE = 200;

    private Repartitioning() {}

    static String partitionOf(Config config, JobSpec spec) {
        return Partitions.ofJob(config, spec.queue(), spec.attribute(Partitions.ATTRIBUTE));
    }

    public static void onConfigured(JobStep jobs, Config before) {
        if (Partitions.placeJobsDifferently(before, jobs.config())) {
            sweep(jobs, new JobCommand.ContinueRepartitioning(-1));
        }
    }

    public static void sweep(JobStep jobs, JobCommand.ContinueRepartitioning command) {
        List<Job> batch = jobs.state().after(command.after(), JOBS_AT_ONCE);
        batch.forEach(job -> follow(jobs, job));
        if (batch.size() == JOBS_AT_ONCE) {
            jobs.step()
                    .sendToSelf(new JobCommand.ContinueRepartitioning(
                            batch.get(JOBS_AT_ONCE - 1).id().number()));
        }
    }

    /** For a job that is about to start, which a sweep under way may not have reached. Moving it raises its version. */
    public static void follow(JobStep jobs, long number) {
        jobs.state().find(number).ifPresent(job -> follow(jobs, job));
    }

    private static void follow(JobStep jobs, Job job) {
        String was = job.terms().partition();
        String now = partitionOf(jobs.config(), job.spec());
        if (was != null && !was.equals(now)) {
            jobs.emit(new JobEvent.Repartitioned(job.id(), now));
        }
    }
}
