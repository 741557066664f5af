package org.millrace.schemas.provision;

import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.node.Node;

/** Commands for a ledger, about the vnodes that its allocations need changed. */
public sealed interface ChangeCommand extends Command {
    /** From the job's shard, which has accepted the start for this job or subjob. */
    record BeginChanges(JobId job, long allocation) implements ChangeCommand {}

    /** From the vnode's shard, once for each order, with the vnode as it now is. */
    record SettleChange(Node node, long allocation, ProvisionResult result, String cause) implements ChangeCommand {}
}
