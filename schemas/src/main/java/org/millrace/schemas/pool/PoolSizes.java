package org.millrace.schemas.pool;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceCatalog;

/** The pools that a configuration sets up. Admission and the schedulers both read them here, so they agree. */
public final class PoolSizes {
    private final Map<Pool, Long> sizes = new LinkedHashMap<>();

    private final ResourceCatalog catalog;

    public PoolSizes(Config config) {
        catalog = config.resources();
        config.all(ObjectKind.QUEUE).forEach(queue -> add(queue.name(), queue, config.resources()));
        add("", config.server(), config.resources());
    }

    private void add(String queue, ConfigObject object, ResourceCatalog catalog) {
        object.resources("resources_available")
                .forEach((name, value) -> catalog.find(name)
                        .filter(resource ->
                                resource.isConsumable() && resource.type().isNumeric())
                        .ifPresent(resource ->
                                sizes.put(new Pool(queue, name), resource.type().amount(value))));
    }

    /** True if a pool is new, so that jobs may be using it without a grant. */
    public boolean addsTo(PoolSizes before) {
        return !before.sizes.keySet().containsAll(sizes.keySet());
    }

    public boolean differsFrom(PoolSizes other) {
        return !sizes.equals(other.sizes);
    }

    /** What a {@code Resource_List} asks of each of the server's pools. */
    public Map<String, Long> askedOfServer(Map<String, String> resources) {
        Map<String, Long> asked = new TreeMap<>();
        sizes.keySet().stream()
                .filter(pool -> pool.queue().isEmpty() && resources.containsKey(pool.resource()))
                .forEach(pool -> asked.put(pool.resource(), amountIn(resources, pool.resource())));
        return asked;
    }

    /** What a {@code Resource_List} asks of one consumable. */
    public long amountIn(Map<String, String> resources, String consumable) {
        String value = resources.get(consumable);
        return value == null ? 0 : catalog.find(consumable).orElseThrow().type().amount(value);
    }

    /** The pools that a job of this queue draws on: the queue's first. */
    public List<Pool> touchedBy(String queue, Map<String, Long> amounts) {
        if (sizes.isEmpty()) {
            return List.of();
        }
        return Stream.of(queue, "")
                .flatMap(scope -> amounts.entrySet().stream()
                        .filter(amount -> amount.getValue() > 0)
                        .map(amount -> new Pool(scope, amount.getKey())))
                .filter(sizes::containsKey)
                .toList();
    }

    /** A pool that cannot give these amounts: one that is too small even when idle, if there is such a one. */
    public Optional<Shortage> shortage(String queue, Map<String, Long> amounts, ToLongFunction<Pool> used) {
        Shortage first = null;
        for (Pool pool : touchedBy(queue, amounts)) {
            long asked = amounts.getOrDefault(pool.resource(), 0L);
            long size = sizes.getOrDefault(pool, 0L);
            Shortage shortage = new Shortage(pool, asked, Math.max(0, size - used.applyAsLong(pool)), size);
            if (asked > size) {
                return Optional.of(shortage);
            }
            if (first == null && asked > shortage.free()) {
                first = shortage;
            }
        }
        return Optional.ofNullable(first);
    }
}
