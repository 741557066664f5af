package org.millrace.projections.node;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.projections.query.FlatObject;

/** One status for all the vnodes of a host. */
final class HostSummary {
    private static final String VARIOUS = "<various>";
    /** A host shows these if each of its vnodes has one, whatever else sets them apart. */
    private static final List<String> OUT_OF_SERVICE = List.of("down", "offline");

    private HostSummary() {}

    static FlatObject of(String host, List<FlatObject> vnodes, ResourceCatalog catalog) {
        if (vnodes.size() == 1) {
            return new FlatObject(host, vnodes.get(0).values());
        }
        SortedMap<String, List<String>> byAttribute = new TreeMap<>();
        for (FlatObject vnode : vnodes) {
            vnode.values()
                    .forEach((name, value) -> byAttribute
                            .computeIfAbsent(name, key -> new ArrayList<>())
                            .add(value));
        }
        SortedMap<String, String> summary = new TreeMap<>();
        byAttribute.forEach((name, values) -> merged(name, values, catalog).ifPresent(all -> summary.put(name, all)));
        return new FlatObject(host, summary);
    }

    /** Nothing for numbers or flags that differ and cannot be added up. */
    private static Optional<String> merged(String name, List<String> values, ResourceCatalog catalog) {
        ValueType type = AttributeTable.NODE.typeOf(name, catalog);
        if (catalog.find(AttributeTable.partOf(name))
                .filter(ResourceDef::isConsumable)
                .isPresent()) {
            return Optional.of(
                    type.format(values.stream().mapToLong(type::amount).sum()));
        }
        if (name.equals("jobs")) {
            return Optional.of(String.join(", ", values));
        }
        if (type == ValueType.TIMESTAMP) {
            return values.stream().max(Comparator.comparingLong(type::amount));
        }
        if (values.stream().distinct().count() == 1) {
            return Optional.of(values.get(0));
        }
        if (name.equals("state") && values.stream().allMatch(HostSummary::isOutOfService)) {
            return Optional.of(OUT_OF_SERVICE.stream()
                    .filter(cause -> values.stream().anyMatch(state -> state.contains(cause)))
                    .collect(Collectors.joining(",")));
        }
        return type == ValueType.STRING || type == ValueType.STRING_ARRAY ? Optional.of(VARIOUS) : Optional.empty();
    }

    private static boolean isOutOfService(String state) {
        return OUT_OF_SERVICE.stream().anyMatch(state::contains);
    }
}
