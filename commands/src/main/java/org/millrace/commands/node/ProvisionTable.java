package org.millrace.commands.node;

import java.util.Comparator;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.millrace.owner.Rules;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionEvent;

/** The vnodes of one shard that are being provisioned. */
public final class ProvisionTable {
    private final Table<Provision> rows;

    /** There are no more of these than slots, and the shard is asked for its deadline after every command. */
    private final SortedMap<String, Provision> rebooting = new TreeMap<>();

    ProvisionTable(Store store) {
        rows = new Table<>(store, "provision", Provision.class);
        rows.all().forEach(this::index);
    }

    static Rules.Builder<NodeState> addTo(Rules.Builder<NodeState> rules) {
        return rules.apply(
                        ProvisionEvent.ProvisionQueued.class,
                        (state, event, at) -> state.provisions()
                                .put(new Provision(
                                        event.vnode(),
                                        event.ticket(),
                                        event.job(),
                                        event.target(),
                                        Provision.Stage.WAITING,
                                        0,
                                        null,
                                        false)))
                .apply(
                        ProvisionEvent.HookCallDue.class,
                        (state, event, at) -> change(state, event, was -> was.in(Provision.Stage.DUE)))
                .apply(
                        ProvisionEvent.HookCallBegan.class,
                        (state, event, at) -> change(state, event, was -> was.calling(event.call())))
                .apply(
                        ProvisionEvent.RebootAwaited.class,
                        (state, event, at) -> change(state, event, was -> was.in(Provision.Stage.REBOOTING)))
                .apply(
                        ProvisionEvent.RebootReprieved.class,
                        (state, event, at) -> change(state, event, was -> was.reprievedUntil(event.deadline())))
                .apply(
                        ProvisionEvent.ProvisionAbandoned.class,
                        (state, event, at) -> change(state, event, Provision::withoutJob))
                .apply(
                        ProvisionEvent.ProvisionEnded.class,
                        (state, event, at) -> state.provisions().remove(event.vnode()));
    }

    public Optional<Provision> of(String vnode) {
        return rows.get(Key.of(vnode));
    }

    Optional<Provision> of(String vnode, ChangeTicket ticket) {
        return of(vnode).filter(provision -> provision.ticket().equals(ticket));
    }

    /** The reboot with the earliest deadline. */
    Optional<Provision> firstReboot() {
        return rebooting.values().stream()
                .min(Comparator.comparing(provision -> provision.latestCall().deadline()));
    }

    private static void change(NodeState state, ProvisionEvent event, UnaryOperator<Provision> change) {
        ProvisionTable table = state.provisions();
        table.put(change.apply(table.of(event.vnode()).orElseThrow()));
    }

    private void put(Provision provision) {
        rows.put(Key.of(provision.vnode()), provision);
        index(provision);
    }

    private void remove(String vnode) {
        rows.remove(Key.of(vnode));
        rebooting.remove(vnode);
    }

    private void index(Provision provision) {
        rebooting.compute(
                provision.vnode(), (vnode, was) -> provision.stage() == Provision.Stage.REBOOTING ? provision : null);
    }
}
