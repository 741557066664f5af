package org.millrace.commands.admission.partition;

import java.util.Optional;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.schemas.partition.PartitionRow;

/** What a queue's partition must agree with: its type, and the vnodes that are tied to it. */
public final class QueuePartitions {
    private QueuePartitions() {}

    public static void requireFitsType(ConfigObject before, ConfigObject queue) {
        if (!queue.isRoutingQueue() || queue.text(Partitions.ATTRIBUTE).isEmpty()) {
            return;
        }
        throw before.isRoutingQueue()
                ? PbsError.PARTITION_ON_ROUTE_QUEUE.exception()
                : PbsError.ROUTE_QUEUE_WITH_PARTITION.saying(
                        PbsError.ROUTE_QUEUE_WITH_PARTITION.text() + " " + Partitions.ATTRIBUTE);
    }

    /** For any object that is about to change; only a queue that gets another partition can be refused. */
    public static void requireFitsNodes(PartitionState state, ConfigObject changed, Config before) {
        Optional<String> partition = changed.text(Partitions.ATTRIBUTE);
        if (changed.kind() != ObjectKind.QUEUE
                || partition.isEmpty()
                || partition.equals(before.queue(changed.name()).flatMap(old -> old.text(Partitions.ATTRIBUTE)))) {
            return;
        }
        for (PartitionRow.Tie tie : state.tiesOf(changed.name())) {
            if (!tie.partition().equals(partition.get())) {
                throw PbsError.INVALID_PARTITION
                        .exception()
                        .advising("vnode " + tie.node() + " is tied to " + changed.title() + " and is in partition "
                                + tie.partition());
            }
        }
    }
}
