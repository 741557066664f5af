package org.millrace.commands.node;

import java.util.Optional;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.partition.PartitionRow;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Tells a vnode's ledger, and admission, what they need to know of it. */
final class Ledgers {
    private Ledgers() {}

    static Address of(Node node) {
        return Address.scheduler(Partitions.ofNode(node.attributes()));
    }

    /** During a handover nothing is sent, as that could give the old ledger the vnode again. Its end sends all. */
    static void update(NodeState state, Node node, Step step) {
        if (!state.isBeingHandedOver(node.name())) {
            step.send(of(node), new SchedulerCommand.UpdateNode(node));
        }
    }

    /** Admission refuses to give a queue another partition than its vnodes have. */
    static void noteTie(String name, Optional<Node> before, Optional<Node> after, Step step) {
        Optional<PartitionRow.Tie> tie = after.flatMap(Ledgers::tieOf);
        if (!tie.equals(before.flatMap(Ledgers::tieOf))) {
            step.send(Address.ADMISSION, new PartitionCommand.NoteTie(name, tie.orElse(null)));
        }
    }

    private static Optional<PartitionRow.Tie> tieOf(Node node) {
        String queue = node.attributes().get("queue");
        String partition = node.attributes().get(Partitions.ATTRIBUTE);
        return queue == null || partition == null
                ? Optional.empty()
                : Optional.of(new PartitionRow.Tie(node.name(), queue, partition));
    }
}
