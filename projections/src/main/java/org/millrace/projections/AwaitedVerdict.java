package org.millrace.projections;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.state.Takers;
import org.millrace.model.request.Request;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.scheduler.Allocation;

/**
 * A proposed start that waits for {@code runjob} hooks.
 *
 * @param taker the job or subjob that would start; empty if the proposal is stale, and only needs closing
 */
public record AwaitedVerdict(JobRow.PendingStart start, Optional<Job> taker) {
    static Optional<AwaitedVerdict> firstOf(JobState shard, long job) {
        return shard.pending()
                .first(job)
                .map(start -> new AwaitedVerdict(start, Takers.of(shard, start).map(shard::get)));
    }

    /** The one that the taker would start with. */
    public Request request(Job job) {
        return job.spec().requests().get(start.allocation().request());
    }

    public JobCommand.SettleStart accepted(Clearance clearance) {
        return verdict(null, clearance);
    }

    public JobCommand.SettleStart rejected(String message) {
        return verdict(message, Clearance.UNCHANGED);
    }

    private JobCommand.SettleStart verdict(@Nullable String rejection, Clearance clearance) {
        Allocation allocation = start.allocation();
        return new JobCommand.SettleStart(
                taker.map(Job::id).orElse(start.job()), allocation.partition(), allocation.id(), rejection, clearance);
    }
}
