package org.millrace.commands.node;

import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.NodeCommand.NodeGivenUp;
import org.millrace.schemas.node.NodeEvent.NodeDeleted;
import org.millrace.schemas.node.NodeEvent.NodeDeletionAsked;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Deletes a vnode once the ledger has given it up. If the vnode is busy, the ledger refuses the request itself. */
final class NodeDeletion {
    private NodeDeletion() {}

    static void askLedger(String name, Step step) {
        step.emit(new NodeDeletionAsked(name, requestId(step)));
        step.handOver(Address.DEFAULT_SCHEDULER, new SchedulerCommand.GiveUpNode(name));
    }

    /** A change that crossed the ledger's reply has given it the vnode again, so then it is asked again. */
    static void givenUp(NodeState state, NodeGivenUp command, Step step) {
        if (state.deletionRequests(command.name()).contains(requestId(step))) {
            step.emit(new NodeDeleted(command.name()));
        } else if (state.find(command.name()).isPresent()) {
            askLedger(command.name(), step);
        }
    }

    private static String requestId(Step step) {
        return step.origin()
                .map(origin -> origin.caller().user() + "/" + origin.requestId())
                .orElse("");
    }
}
