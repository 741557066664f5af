package org.millrace.commands.node;

import java.util.ArrayList;
import java.util.List;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.node.NodeEvent;

/**
 * Tells each vnode whether its host has others. A ledger knows only the vnodes of its partition, and a shard only those
 * whose names it owns, so the shard that owns the host's name counts them.
 */
final class SharedHosts {
    private SharedHosts() {}

    static Rules.Builder<NodeState> addTo(Rules.Builder<NodeState> rules) {
        return rules.on(NodeCommand.NoteGuest.class, SharedHosts::noteGuest)
                .on(NodeCommand.ShareHost.class, SharedHosts::share)
                .apply(NodeEvent.GuestNoted.class, (state, event, at) -> state.guestNoted(event));
    }

    /** For a vnode that has just been created or deleted. */
    static void announce(NodeState state, Node node, boolean exists, Step step) {
        if (!node.name().equals(node.host())) {
            step.send(Address.node(node.host()), new NodeCommand.NoteGuest(node.name(), node.host(), exists));
        } else if (!state.firstGuests(node.host(), 1).isEmpty()) {
            recount(state, node.name(), node.host(), exists, step);
        }
    }

    private static void noteGuest(NodeState state, NodeCommand.NoteGuest guest, Step step) {
        step.emit(new NodeEvent.GuestNoted(guest.name(), guest.host(), guest.exists()));
        recount(state, guest.name(), guest.host(), guest.exists(), step);
    }

    /** Past two vnodes, only a newcomer has anything to learn. */
    private static void recount(NodeState state, String name, String host, boolean exists, Step step) {
        List<String> some = new ArrayList<>(state.firstGuests(host, 3));
        state.find(host).filter(own -> own.node().host().equals(host)).ifPresent(own -> some.add(host));
        if (some.size() <= 2) {
            some.forEach(
                    vnode -> step.send(Address.node(vnode), new NodeCommand.ShareHost(vnode, host, some.size() > 1)));
        } else if (exists) {
            step.send(Address.node(name), new NodeCommand.ShareHost(name, host, true));
        }
    }

    private static void share(NodeState state, NodeCommand.ShareHost command, Step step) {
        state.find(command.name())
                .filter(entry -> entry.node().host().equals(command.host()))
                .ifPresent(entry -> NodeDraft.of(entry)
                        .sharingHost(command.shared())
                        .publish(state, NodeEvent.NodeChanged::new, step));
    }
}
