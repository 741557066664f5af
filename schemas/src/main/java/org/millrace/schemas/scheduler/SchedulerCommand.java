package org.millrace.schemas.scheduler;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.pool.Shortage;

/** Commands for the owner of one partition's ledger. */
public sealed interface SchedulerCommand extends Command {
    // From job shards

    /**
     * The shard will accept this many more starts of the job: 1, or for an array as many subjobs as may start. They
     * add to what is left of an offer of the same version, and replace an offer of an older one.
     */
    record Offer(Candidate candidate, int starts) implements SchedulerCommand {}

    /** What is left of the job's offer is void. */
    record Withdraw(JobId job) implements SchedulerCommand {}

    /** For {@code qrun}: place this job at once, on these vnodes if given, and propose a forced start.
     *
     * @param request the only one to try, from 0
     */
    record PlaceNow(
            Candidate candidate,
            @Nullable String vnodes,
            @Nullable Integer request) implements SchedulerCommand {
        public PlaceNow(Candidate candidate, @Nullable String vnodes) {
            this(candidate, vnodes, null);
        }
    }

    /** These allocations are no longer in use: their runs have ended, or were refused. */
    record Free(List<Long> allocations) implements SchedulerCommand {}

    /** The run keeps only these slots of its allocation, and this much of each consumable in all. */
    record Shrink(Allocation kept, SortedMap<String, Long> consumed) implements SchedulerCommand {}

    /** The run's walltime has been changed to so many seconds, or unset. */
    record Retime(long allocation, @Nullable Long walltime) implements SchedulerCommand {}

    // From node shards

    record UpdateNode(Node node) implements SchedulerCommand {}

    /** Refused if anything is allocated on the vnode; else replied to with {@link NodeCommand.NodeGivenUp}. */
    record GiveUpNode(String name) implements SchedulerCommand {}

    /** The vnode has been down for longer than {@code node_fail_requeue}. */
    record FailNode(String name) implements SchedulerCommand {}

    // From admission

    /** The reply to a request for grants. */
    record SettleGrants(List<Long> granted, List<Denial> denied) implements SchedulerCommand {}

    record Denial(long allocation, Shortage shortage) {}

    /** The pools have changed since a grant was denied. */
    record RetryGrants() implements SchedulerCommand {}

    // From itself

    /** Goes on with a pass that was too long for one step. */
    record ContinuePass() implements SchedulerCommand {}
}
