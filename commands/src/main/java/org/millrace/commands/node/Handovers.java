package org.millrace.commands.node;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.millrace.model.config.Config;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.PartitionNames;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.partition.HandoverCommand;
import org.millrace.schemas.partition.HandoverEvent;
import org.millrace.schemas.partition.HandoverRow;
import org.millrace.schemas.partition.LedgerCommand;
import org.millrace.schemas.scheduler.SchedulerCommand;

/**
 * Moves a vnode between partitions. The old ledger gives it up, the vnode changes, and the new ledger takes it and
 * answers. Each of the three is one transaction that also sends for the next, so no crash can leave the vnode in two
 * ledgers or in none. A ledger gives up only a vnode on which it has allocated nothing, so no allocation outlives the
 * epoch that it was made in.
 */
final class Handovers {
    private Handovers() {}

    static void begin(NodeState state, Node node, String partition, NodeCommand.ManageNode request, Step step) {
        requireNoneUnderWay(state, node.name());
        if (Partitions.isPublished(step.config(), partition)) {
            long epoch = state.handover(node.name()).epoch() + 1;
            step.emit(new HandoverEvent.HandoverBegan(node.name(), epoch, request.settings()));
            step.handOver(Ledgers.of(node), new LedgerCommand.ReleaseNode(node.name(), epoch));
        } else {
            step.handOver(Ledgers.of(node), new LedgerCommand.CheckRelease(partition, request));
        }
    }

    static void requireNoneUnderWay(NodeState state, String name) {
        if (state.isBeingHandedOver(name)) {
            throw PbsError.NODE_BUSY.exception().advising("vnode " + name + " is on its way to another partition");
        }
    }

    static void settle(NodeState state, HandoverCommand.SettleHandover reply, Step step) {
        String name = reply.name();
        HandoverRow.Handover handover = state.handover(name);
        if (handover.epoch() != reply.epoch() || !state.isBeingHandedOver(name)) {
            throw PbsError.UNKNOWN_NODE.exception().advising("vnode " + name + " was deleted meanwhile");
        }
        Answer outcome = reply.obstacle() == null
                ? change(state, name, handover.settings(), step)
                : Answer.refusing(PbsError.NODE_BUSY.exception().advising(reply.obstacle()));
        step.emit(new HandoverEvent.HandoverEnded(name, reply.epoch()));
        Node node = state.find(name).orElseThrow().node();
        if (outcome.equals(Answer.DONE)) {
            step.handOver(Ledgers.of(node), new SchedulerCommand.UpdateNode(node));
        } else {
            Ledgers.update(state, node, step);
            step.answer(outcome);
        }
    }

    /** The request is judged again, as the vnode or the configuration may have changed. A refusal must not be thrown. */
    private static Answer change(NodeState state, String name, List<Setting> settings, Step step) {
        NodeDraft changed;
        try {
            changed = NodeManagement.edit(NodeDraft.of(state.find(name).orElseThrow()), settings, step);
        } catch (PbsException refusal) {
            return Answer.refusing(refusal);
        }
        changed.publish(state, NodeEvent.NodeChanged::new, step);
        return Answer.DONE;
    }

    static void refuseForeign(NodeState state, HandoverCommand.RefuseForeignNode command, Step step) {
        String name = command.name();
        Node node = state.find(name)
                .orElseThrow(() -> PbsError.UNKNOWN_NODE
                        .exception()
                        .advising("there is no vnode " + name + "; pbsnodes -a lists them"))
                .node();
        String partition = Partitions.ofNode(node.attributes());
        String where =
                partition.equals(command.partition()) ? " is changing partition" : " is in partition " + partition;
        throw PbsError.NODE_OUTSIDE_PARTITION
                .exception()
                .advising("vnode " + name + where + ", and the job is in " + command.partition());
    }

    /** Checks a vnode's partition against its queue's, if the request sets either. The error names the one that it sets. */
    static void requireAgreement(Map<String, String> before, Map<String, String> after, Config config) {
        String partition = after.get(Partitions.ATTRIBUTE);
        String queue = after.get("queue");
        if (partition == null) {
            return;
        }
        PartitionNames.require(partition);
        String ofQueue = Optional.ofNullable(queue)
                .flatMap(config::queue)
                .flatMap(found -> found.text(Partitions.ATTRIBUTE))
                .orElse(partition);
        if (ofQueue.equals(partition)) {
            return;
        }
        String advice = "queue " + queue + " is in partition " + ofQueue;
        if (!Objects.equals(queue, before.get("queue"))) {
            throw PbsError.PARTITION_NOT_IN_QUEUE
                    .saying("Partition " + partition + " is not part of queue for node")
                    .advising(advice);
        }
        if (!partition.equals(before.get(Partitions.ATTRIBUTE))) {
            throw PbsError.QUEUE_NOT_IN_PARTITION
                    .saying("Queue " + queue + " is not part of partition for node")
                    .advising(advice);
        }
    }
}
