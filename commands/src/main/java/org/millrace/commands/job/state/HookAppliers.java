package org.millrace.commands.job.state;

import java.time.Instant;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Backoff;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** Applies the events of a start that waits for {@code runjob} hooks. */
final class HookAppliers {
    private HookAppliers() {}

    static void startProposed(JobState state, JobEvent.StartProposed event, Instant at) {
        state.pending.add(new JobRow.PendingStart(
                event.job(), event.version(), event.allocation(), event.forced(), event.asker()));
    }

    static void proposalClosed(JobState state, JobEvent.ProposalClosed event, Instant at) {
        state.pending.remove(event.job().number(), event.partition(), event.allocation());
    }

    static void startRejected(JobState state, JobEvent.StartRejected event, Instant at) {
        JobWriter.change(
                state,
                event.job(),
                at,
                job -> job.with(job.waits().with(event.backoff()))
                        .with(job.progress().noting(event.note())));
    }

    static void backoffEnded(JobState state, JobEvent.BackoffEnded event, Instant at) {
        JobWriter.change(
                state,
                event.job(),
                at,
                job -> job.with(job.waits().with(new Backoff(job.waits().rejections(), null))));
    }

    /** A start, of the job or of any subjob, leaves earlier rejections behind. */
    static void forgetRejections(JobState state, JobId whole, Instant at) {
        JobWriter.touch(
                state,
                whole,
                at,
                job -> job.with(job.waits().with(null)).with(job.progress().noting("")));
    }
}
