package org.millrace.commands.node;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.partition.Partitions;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.owner.Step;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.node.NodeSources;
import org.millrace.schemas.run.HostReport;

/** A vnode as a decision would have it. Its attributes are worked out from their sources when it is published. */
record NodeDraft(
        String name, long serial, String host, NodeSources sources, boolean up, boolean offline, boolean sharesHost) {
    static final String AVAILABLE = "resources_available.";

    static NodeDraft of(NodeEntry entry) {
        Node node = entry.node();
        return new NodeDraft(
                node.name(), node.serial(), node.host(), entry.sources(), node.up(), node.offline(), node.sharesHost());
    }

    /** Down until its agent is heard. */
    static NodeDraft fresh(String name, long serial, String host) {
        return new NodeDraft(name, serial, host, new NodeSources(new TreeMap<>(), null), false, false, false);
    }

    NodeDraft setTo(SortedMap<String, String> set, boolean nowOffline) {
        return new NodeDraft(name, serial, host, new NodeSources(set, sources.report()), up, nowOffline, sharesHost);
    }

    NodeDraft reporting(HostReport report) {
        return new NodeDraft(name, serial, host, new NodeSources(sources.set(), report), true, offline, sharesHost);
    }

    NodeDraft sharingHost(boolean shared) {
        return new NodeDraft(name, serial, host, sources, up, offline, shared);
    }

    /** Records the vnode and sends it to the ledger, unless it is as it was. */
    void publish(NodeState state, BiFunction<Node, NodeSources, NodeEvent> event, Step step) {
        HostReport report = sources.report();
        Node node = new Node(
                name,
                serial,
                host,
                attributes(step.config().resources()),
                up,
                offline,
                report == null ? "" : report.spool(),
                sharesHost);
        Optional<NodeEntry> before = state.find(name);
        boolean same = before.filter(
                        was -> was.node().equals(node) && was.sources().equals(sources))
                .isPresent();
        if (!same) {
            Ledgers.noteTie(name, before.map(NodeEntry::node), Optional.of(node), step);
            step.emit(event.apply(node, sources));
            Ledgers.update(state, node, step);
        }
        if (before.isEmpty()) {
            SharedHosts.announce(state, node, true, step);
        }
    }

    String partition() {
        return Partitions.ofNode(sources.set());
    }

    SortedMap<String, String> attributes(ResourceCatalog catalog) {
        SortedMap<String, String> attributes = AttributeTable.NODE.defaults();
        HostReport report = sources.report();
        if (report != null) {
            attributes.put("pcpus", Integer.toString(report.physicalCpus()));
            report.resources()
                    .forEach((resource, value) -> catalog.find(resource)
                            .filter(this::takesFromReport)
                            .flatMap(found -> found.type().canonical(value))
                            .filter(text -> Allowed.isOneLine(text) && !text.startsWith("-"))
                            .ifPresent(text -> attributes.put(AVAILABLE + resource, text)));
        }
        attributes.putAll(sources.set());
        attributes.putAll(identity());
        return attributes;
    }

    /** A host's CPUs and memory go to the vnode that has its name. Given to each of its vnodes, they would multiply. */
    private boolean takesFromReport(ResourceDef resource) {
        return resource.isHostLevel() && (name.equals(host) || !resource.isConsumable());
    }

    /** The attributes that say which vnode this is. They never change. */
    SortedMap<String, String> identity() {
        return new TreeMap<>(Map.of("Mom", host, AVAILABLE + "host", host, AVAILABLE + "vnode", name));
    }
}
