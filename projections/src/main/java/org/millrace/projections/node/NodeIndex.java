package org.millrace.projections.node;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.projections.RowChange;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.provision.Provision;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/** Every vnode at one moment. */
public final class NodeIndex {
    public static final NodeIndex EMPTY = new NodeIndex(TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    private static final Comparator<NodeEntry> ORDER = Comparator.<NodeEntry>comparingLong(
                    entry -> entry.node().serial())
            .thenComparing(entry -> entry.node().name());

    private final TreePMap<String, NodeEntry> byName;
    private final TreePMap<String, TreePSet<String>> namesByHost;

    private final TreePMap<String, Provision> provisions;

    private NodeIndex(
            TreePMap<String, NodeEntry> byName,
            TreePMap<String, TreePSet<String>> namesByHost,
            TreePMap<String, Provision> provisions) {
        this.provisions = provisions;
        this.byName = byName;
        this.namesByHost = namesByHost;
    }

    /** After one write to a node shard's store; this same index if that was not about a vnode. */
    public NodeIndex following(RowChange write) {
        if (write.after() instanceof Provision provision) {
            return new NodeIndex(byName, namesByHost, provisions.plus(provision.vnode(), provision));
        }
        if (write.before() instanceof Provision ended) {
            return new NodeIndex(byName, namesByHost, provisions.minus(ended.vnode()));
        }
        NodeIndex rest = write.before() instanceof NodeEntry old ? without(old.node()) : this;
        return write.after() instanceof NodeEntry entry ? rest.with(entry) : rest;
    }

    /** In order of creation. */
    public List<NodeEntry> all() {
        return byName.values().stream().sorted(ORDER).toList();
    }

    /** In order of creation. */
    public List<NodeEntry> on(String host) {
        return namesOn(host).stream().map(byName::get).sorted(ORDER).toList();
    }

    /** The queues that have vnodes of their own. */
    public Set<String> tiedQueues() {
        return byName.values().stream()
                .map(entry -> entry.node().attributes().get("queue"))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** The vnodes that are being provisioned or wait to be, by name. */
    public Map<String, Provision> provisions() {
        return provisions;
    }

    public Optional<NodeEntry> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    private NodeIndex with(NodeEntry entry) {
        Node node = entry.node();
        return new NodeIndex(
                byName.plus(node.name(), entry),
                namesByHost.plus(node.host(), namesOn(node.host()).plus(node.name())),
                provisions);
    }

    private NodeIndex without(Node node) {
        TreePSet<String> others = namesOn(node.host()).minus(node.name());
        return new NodeIndex(
                byName.minus(node.name()),
                others.isEmpty() ? namesByHost.minus(node.host()) : namesByHost.plus(node.host(), others),
                provisions);
    }

    private TreePSet<String> namesOn(String host) {
        return namesByHost.getOrDefault(host, TreePSet.empty());
    }
}
