package org.millrace.commands.node;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.provision.VnodeValues;
import org.millrace.model.resource.ProvisionOptions;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.node.NodeRow;
import org.millrace.schemas.provision.ChangeCommand;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.provision.ProvisionResult;
import org.millrace.schemas.provision.SlotCommand;
import org.millrace.schemas.run.HostReport;

/** What one decision can do to a vnode that is being provisioned. */
final class ProvisionStep {
    static final String FAILURE_COMMENT = "Vnode offlined since it failed provisioning";

    private final NodeState state;
    private final String name;
    private final Step step;

    ProvisionStep(NodeState state, String name, Step step) {
        this.state = state;
        this.name = name;
        this.step = step;
    }

    VnodeValues values() {
        return new VnodeValues(entry().node().attributes());
    }

    /** The job's values that the vnode does not have yet. */
    SortedMap<String, String> lacking() {
        return values().lacking(provision().target());
    }

    /** Empty if no agent has ever been heard. */
    String incarnation() {
        HostReport report = entry().sources().report();
        return report == null ? "" : report.incarnation();
    }

    /**
     * Fails the change, and returns false, if a report contradicts a value that the vnode should have by now. That may be
     * one from an earlier call, which this call's reboot has undone.
     */
    boolean verify(Map<String, String> report, String reporter) {
        Provision provision = provision();
        SortedMap<String, String> wrong = new TreeMap<>(provision.target());
        wrong.keySet().removeAll(lacking().keySet());
        wrong.putAll(provision.latestCall().values());
        wrong.entrySet()
                .removeIf(asked ->
                        report.getOrDefault(asked.getKey(), asked.getValue()).equals(asked.getValue()));
        if (wrong.isEmpty()) {
            return true;
        }
        String resource = wrong.firstKey();
        unset(wrong.keySet());
        fail(reporter + " reports " + resource + "=" + Allowed.quoted(report.getOrDefault(resource, "")) + ", not "
                + Allowed.quoted(wrong.getOrDefault(resource, "")));
        return false;
    }

    /** Records the latest call's values, and goes on to the next call or to the end. */
    void completeCall() {
        Provision provision = provision();
        Map<String, ProvisionOptions> defined = step.config().resources().provisioned();
        // Once its job has gone, a resource can be deleted.
        edit(
                false,
                set -> provision.latestCall().values().forEach((resource, value) -> {
                    if (defined.containsKey(resource)) {
                        set.put(VnodeValues.CURRENT + resource, value);
                    }
                }));
        if (lacking().isEmpty()) {
            end(ProvisionResult.READY, "");
        } else if (provision.abandoned()
                || !defined.keySet().containsAll(provision.target().keySet())) {
            drop();
        } else {
            step.emit(new ProvisionEvent.HookCallDue(name, provision.job()));
        }
    }

    void unset(Set<String> resources) {
        edit(false, set -> resources.forEach(resource -> set.remove(VnodeValues.CURRENT + resource)));
    }

    void fail(String cause) {
        Set<String> unknown = provision().latestCall().values().keySet();
        edit(true, set -> {
            unknown.forEach(resource -> set.remove(VnodeValues.CURRENT + resource));
            set.put("comment", FAILURE_COMMENT);
        });
        end(ProvisionResult.FAILED, cause);
    }

    void drop() {
        end(ProvisionResult.DROPPED, "its job no longer needs it");
    }

    /** The only way out, so the slot always goes back and the ledger always hears. */
    void end(ProvisionResult result, String cause) {
        Provision provision = provision();
        ChangeTicket ticket = provision.ticket();
        step.emit(new ProvisionEvent.ProvisionEnded(name, provision.job(), result, cause));
        step.send(Address.ADMISSION, new SlotCommand.ReturnSlot(name));
        step.send(
                Address.scheduler(ticket.partition()),
                new ChangeCommand.SettleChange(entry().node(), ticket.allocation(), result, cause));
    }

    private void edit(boolean takeOffline, Consumer<SortedMap<String, String>> change) {
        NodeDraft node = NodeDraft.of(entry());
        SortedMap<String, String> set = new TreeMap<>(node.sources().set());
        change.accept(set);
        node.setTo(set, node.offline() || takeOffline).publish(state, NodeEvent.NodeChanged::new, step);
    }

    private Provision provision() {
        return state.provisions().of(name).orElseThrow();
    }

    private NodeRow.NodeEntry entry() {
        return state.find(name).orElseThrow();
    }
}
