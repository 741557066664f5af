package org.millrace.scheduler.order;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.millrace.model.order.SortKey;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.VnodeLoad;
import org.millrace.scheduler.memo.Memo;
import org.millrace.schemas.node.Node;

/** {@code node_sort_key}, then {@code smp_cluster_dist}. Vnodes that these leave equal go in order of creation. */
public final class NodeOrder {
    private final List<SortKey> keys;
    private final ResourceCatalog catalog;
    private final boolean takeTurns;
    private final boolean followsLoad;

    public NodeOrder(PolicySettings settings, ResourceCatalog catalog) {
        this.keys = SortKey.parseAll(settings.list("node_sort_key"));
        this.catalog = catalog;
        takeTurns = settings.text("smp_cluster_dist").orElseThrow().equals("round_robin");
        followsLoad = takeTurns || keys.stream().anyMatch(key -> key.basis() != SortKey.Basis.TOTAL);
    }

    /** Whether the order changes whenever a job starts or ends. */
    public boolean followsLoad() {
        return followsLoad;
    }

    /** It holds for the ledger as it is now. */
    public Comparator<Node> in(Ledger ledger) {
        Map<String, double[]> places = new HashMap<>();
        ledger.nodes().forEach(node -> places.put(node.name(), new double[keys.size()]));
        for (int index = 0; index < keys.size(); index++) {
            SortKey key = keys.get(index);
            Memo<String, Long> amounts = amountsOf(key);
            for (Node node : ledger.nodes()) {
                Objects.requireNonNull(places.get(node.name()))[index] =
                        key.place((double) valueOf(key, node, amounts, ledger));
            }
        }
        return Comparator.comparing((Node node) -> Objects.requireNonNull(places.get(node.name())), Arrays::compare)
                .thenComparingLong(node -> takeTurns ? latestAllocationOn(node, ledger) : 0)
                .thenComparingLong(Node::serial)
                .thenComparing(Node::name);
    }

    private static long latestAllocationOn(Node node, Ledger ledger) {
        VnodeLoad load = ledger.loadOf(node.name());
        return load.isIdle() ? Long.MIN_VALUE : load.allocations().last();
    }

    private Memo<String, Long> amountsOf(SortKey key) {
        ValueType type = catalog.find(key.name())
                .map(ResourceDef::type)
                .filter(ValueType::isNumeric)
                .orElse(ValueType.LONG);
        return new Memo<>(text -> type.canonical(text).map(type::amount).orElse(0L));
    }

    private static long valueOf(SortKey key, Node node, Memo<String, Long> amounts, Ledger ledger) {
        String attribute = key.name().equals(SortKey.NODE_PRIORITY) ? "Priority" : "resources_available." + key.name();
        long total = amounts.get(node.attributes().getOrDefault(attribute, "0"));
        long assigned = ledger.loadOf(node.name()).assigned(key.name());
        return switch (key.basis()) {
            case TOTAL -> total;
            case ASSIGNED -> assigned;
            case UNUSED -> total - assigned;
        };
    }
}
