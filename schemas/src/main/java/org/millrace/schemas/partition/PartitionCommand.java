package org.millrace.schemas.partition;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.node.NodeCommand;

/** What admission is told about partitions. */
public sealed interface PartitionCommand extends Command {
    /** From a node's ledger: publish this partition, and then give the request back to the node's shard. */
    record AwaitPartition(String partition, NodeCommand.ManageNode request) implements PartitionCommand {}

    /** From a server: the topics of these partitions, which requests wait for, now exist. */
    record PublishPartitions(List<String> partitions) implements PartitionCommand {}

    /**
     * From a node shard: the vnode is now tied to this queue and is in this partition.
     *
     * @param tie null unless it has both
     */
    record NoteTie(String node, PartitionRow.@Nullable Tie tie) implements PartitionCommand {}
}
