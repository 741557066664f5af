package org.millrace.commands.node;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.node.NodeCommand.AgentHeard;
import org.millrace.schemas.node.NodeCommand.AgentSilent;
import org.millrace.schemas.node.NodeCommand.ManageNode;
import org.millrace.schemas.node.NodeCommand.NodeGivenUp;
import org.millrace.schemas.node.NodeEvent.NodeChanged;
import org.millrace.schemas.node.NodeEvent.NodeCreated;
import org.millrace.schemas.node.NodeEvent.NodeDeleted;
import org.millrace.schemas.node.NodeEvent.NodeDeletionAsked;
import org.millrace.schemas.node.NodeEvent.NodeFailureDeclared;
import org.millrace.schemas.node.NodeEvent.NodeReported;
import org.millrace.schemas.node.NodeEvent.NodeSilenceRestarted;
import org.millrace.schemas.node.NodeEvent.NodeWentDown;
import org.millrace.schemas.partition.HandoverCommand;
import org.millrace.schemas.partition.HandoverEvent;

/** The owner of vnodes: their attributes, and whether they are up or offline. What runs on them is the ledger's. */
public final class NodeOwner implements Owner<NodeState> {
    private static final Rules<NodeState> RULES = Rules.<NodeState>of(OwnerKind.NODES)
            .with(Provisions::addTo)
            .with(SharedHosts::addTo)
            .on(ManageNode.class, NodeManagement::manage)
            .on(NodeGivenUp.class, NodeDeletion::givenUp)
            .on(AgentHeard.class, Presence::heard)
            .on(AgentSilent.class, Presence::silent)
            .on(HandoverCommand.SettleHandover.class, Handovers::settle)
            .on(HandoverCommand.RefuseForeignNode.class, Handovers::refuseForeign)
            .apply(HandoverEvent.HandoverBegan.class, (state, event, at) -> state.handoverBegan(event))
            .apply(HandoverEvent.HandoverEnded.class, (state, event, at) -> state.endHandover(event.name()))
            .apply(NodeCreated.class, NodeState::created)
            .apply(NodeChanged.class, NodeState::described)
            .apply(NodeReported.class, NodeState::described)
            .apply(NodeWentDown.class, NodeState::wentDown)
            .apply(NodeFailureDeclared.class, (state, event, at) -> state.endSilence(event.name()))
            .apply(NodeSilenceRestarted.class, (state, event, at) -> state.beginSilence(event.name(), at))
            .apply(NodeDeletionAsked.class, (state, event, at) -> state.deletionAsked(event))
            .apply(NodeDeleted.class, (state, event, at) -> state.deleted(event.name()))
            .build();

    @Override
    public OwnerKind kind() {
        return OwnerKind.NODES;
    }

    @Override
    public NodeState open(Store store) {
        return new NodeState(store);
    }

    @Override
    public Rules<NodeState> rules() {
        return RULES;
    }

    @Override
    public Optional<Instant> nextDeadline(NodeState state, Config config) {
        return Stream.concat(Presence.nextFailure(state, config).stream(), Reboots.nextDeadline(state).stream())
                .min(Comparator.naturalOrder());
    }

    @Override
    public void onDeadline(NodeState state, Step step) {
        if (Reboots.nextDeadline(state).filter(due -> !due.isAfter(step.now())).isPresent()) {
            Reboots.meetDeadline(state, step);
        } else {
            Presence.meetDeadline(state, step);
        }
    }

    @Override
    public void onConfigured(NodeState state, Config before, Step step) {
        NodeManagement.followConfiguration(state, before, step);
        Presence.followSetting(state, before, step);
    }
}
