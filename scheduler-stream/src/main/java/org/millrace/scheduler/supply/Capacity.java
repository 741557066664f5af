package org.millrace.scheduler.supply;

import java.util.HashMap;
import java.util.Map;
import org.millrace.model.request.Place;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.memo.Memo;

/** What the vnodes could give if all were up and idle. A consumable that a vnode does not set counts as zero. */
public final class Capacity implements Supply {
    /** Nodes do not report {@code vmem}, and scripts ask for it as a limit, so it binds only where it has been set. */
    private static final Map<String, String> WHEN_UNSET = Map.of("vmem", "1pb");

    private final Topology topology;
    private final ResourceCatalog catalog;
    private final Map<String, Levels> levels = new HashMap<>();

    public Capacity(Topology topology, ResourceCatalog catalog) {
        this.topology = topology;
        this.catalog = catalog;
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public Levels levels(String resource) {
        return levels.computeIfAbsent(resource, this::read);
    }

    @Override
    public boolean admits(int vnode, Place.Sharing asked) {
        return true;
    }

    @Override
    public boolean mayChange(int vnode, Map<String, String> values) {
        return true;
    }

    public boolean knows(String resource) {
        return catalog.find(resource).filter(ResourceDef::isConsumedOnNodes).isPresent();
    }

    public ValueType typeOf(String resource) {
        return catalog.find(resource).orElseThrow().type();
    }

    private Levels read(String resource) {
        ValueType type = typeOf(resource);
        String attribute = "resources_available." + resource;
        String unset = WHEN_UNSET.getOrDefault(resource, "0");
        // A value that was set before the resource's type changed counts as unset.
        Memo<String, Long> amounts =
                new Memo<>(text -> type.canonical(text).map(type::amount).orElse(0L));
        Levels read = new Levels(topology);
        for (int host = 0; host < topology.hostCount(); host++) {
            read.fill(
                    host,
                    vnode -> amounts.get(topology.vnode(vnode).attributes().getOrDefault(attribute, unset)));
        }
        return read;
    }
}
