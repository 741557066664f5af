package org.millrace.commands.job.state;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Progress;
import org.millrace.schemas.job.Run;

/** Applies the two ways in which a run leaves provisioning. */
final class ProvisionAppliers {
    private ProvisionAppliers() {}

    static void provisioned(JobState state, JobEvent.Provisioned event, Instant at) {
        JobWriter.touch(state, event.job(), at, job -> {
            Run run = job.run().orElseThrow();
            long seconds = Duration.between(
                            Objects.requireNonNull(job.progress().startedAt()), at)
                    .toSeconds();
            Run ready = run.in(Run.Stage.RUNNING).on(run.allocation().provisioned(seconds, event.spool()));
            return job.with(job.progress().started(ready, at).provisioningLeft(0, at));
        });
    }

    /** A subjob keeps its start time, which is what marks it as having a row of its own. */
    static void stopped(JobState state, JobEvent.ProvisioningStopped event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> {
            Progress was = job.progress();
            return job.with(was.requeued(was.failedStarts(), event.note())
                    .provisioningLeft(event.failures(), job.id().isSubjob() ? was.startedAt() : null));
        });
    }
}
