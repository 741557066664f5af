package org.millrace.schemas.partition;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.node.NodeCommand;

/** What admission stores about partitions. */
public sealed interface PartitionRow extends Row {
    /** A request that is judged again once these partitions are published. It changes a node, or else the configuration. */
    record WaitingRequest(
            Origin origin,
            List<String> partitions,
            List<AdmissionCommand.Manage> configChanges,
            NodeCommand.@Nullable ManageNode nodeChange)
            implements PartitionRow {}

    /** A vnode that is tied to a queue and has a partition, which the queue's must not contradict. */
    record Tie(String node, String queue, String partition) implements PartitionRow {}
}
