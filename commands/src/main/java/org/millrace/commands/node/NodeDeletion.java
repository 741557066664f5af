package org.millrace.commands.node;

import java.util.Optional;
import org.millrace.owner.Step;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand.NodeGivenUp;
import org.millrace.schemas.node.NodeEvent.NodeDeleted;
import org.millrace.schemas.node.NodeEvent.NodeDeletionAsked;
import org.millrace.schemas.node.NodeRow;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Deletes a vnode once the ledger has given it up. If the vnode is busy, the ledger refuses the request itself. */
final class NodeDeletion {
    private NodeDeletion() {}

    static void askLedger(NodeState state, String name, Step step) {
        Handovers.requireNoneUnderWay(state, name);
        step.emit(new NodeDeletionAsked(name, requestId(step)));
        step.handOver(Ledgers.of(state.find(name).orElseThrow().node()), new SchedulerCommand.GiveUpNode(name));
    }

    /** A change that crossed the ledger's reply has given it the vnode again, so then it is asked again. */
    static void givenUp(NodeState state, NodeGivenUp command, Step step) {
        if (state.deletionRequests(command.name()).contains(requestId(step))) {
            Optional<Node> node = state.find(command.name()).map(NodeRow.NodeEntry::node);
            Ledgers.noteTie(command.name(), node, Optional.empty(), step);
            step.emit(new NodeDeleted(command.name()));
            node.ifPresent(gone -> SharedHosts.announce(state, gone, false, step));
        } else if (state.find(command.name()).isPresent()) {
            askLedger(state, command.name(), step);
        }
    }

    private static String requestId(Step step) {
        return step.origin()
                .map(origin -> origin.caller().user() + "/" + origin.requestId())
                .orElse("");
    }
}
