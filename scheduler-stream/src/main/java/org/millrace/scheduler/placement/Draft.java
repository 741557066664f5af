package org.millrace.scheduler.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.provision.VnodeValues;
import org.millrace.model.request.Place;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.provision.Wish;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.scheduler.Allocation;

/** A placement in the making. It takes from a supply on paper only, so a failed one is simply dropped. */
final class Draft {
    private final Supply supply;
    private final Topology topology;
    private final Place place;
    private final ResourceCatalog catalog;
    private final List<Pick> picks = new ArrayList<>();
    private final Map<Integer, Map<String, Long>> takenByVnode = new HashMap<>();
    private final Map<Integer, Map<String, String>> valuesByVnode = new HashMap<>();
    private final BitSet usedHosts = new BitSet();

    /** By resource, the hosts of which this draft has taken the last. */
    private final Map<String, BitSet> drained = new HashMap<>();

    Draft(Supply supply, Place place, ResourceCatalog catalog) {
        this.supply = supply;
        this.topology = supply.topology();
        this.place = place;
        this.catalog = catalog;
    }

    /** In the order of the request's chunks. */
    List<Pick> picks() {
        picks.sort(Comparator.comparingInt(Pick::chunk));
        return picks;
    }

    /** Skips hosts that this draft has plainly used up for the shape, so that many unlike chunks place quickly. */
    int skipUsedUp(Shape shape, int from) {
        int host = place.arrangement() == Place.Arrangement.SCATTER ? usedHosts.nextClearBit(from) : from;
        for (Allocation.Amount need : shape.amounts()) {
            BitSet empty = drained.get(need.resource());
            if (empty != null && need.amount() > 0) {
                host = empty.nextClearBit(host);
            }
        }
        return host;
    }

    /** Puts one chunk on a host: on a single vnode if one has room, else over several. False if it does not fit. */
    boolean add(int chunk, Shape shape, int host) {
        if (place.arrangement() == Place.Arrangement.SCATTER && usedHosts.get(host)) {
            return false;
        }
        for (int vnode = topology.firstOf(host); vnode < topology.endOf(host); vnode++) {
            if (mayUse(vnode, shape) && holds(vnode, shape)) {
                take(chunk, vnode, shape.amounts(), shape.wish());
                return true;
            }
        }
        return topology.endOf(host) - topology.firstOf(host) > 1 && span(chunk, shape, host);
    }

    private boolean span(int chunk, Shape shape, int host) {
        SortedMap<Integer, List<Allocation.Amount>> parts = new TreeMap<>();
        for (Allocation.Amount need : shape.amounts()) {
            ValueType type = catalog.find(need.resource()).orElseThrow().type();
            long missing = need.amount();
            for (int vnode = topology.firstOf(host); vnode < topology.endOf(host) && missing > 0; vnode++) {
                long part = mayUse(vnode, shape) ? Math.min(missing, left(vnode, need.resource())) : 0;
                if (part > 0) {
                    parts.computeIfAbsent(vnode, first -> new ArrayList<>())
                            .add(new Allocation.Amount(need.resource(), part, type.format(part)));
                    missing -= part;
                }
            }
            if (missing > 0) {
                return false;
            }
        }
        parts.forEach((vnode, amounts) -> take(chunk, vnode, List.copyOf(amounts), shape.wish()));
        return !parts.isEmpty();
    }

    private boolean mayUse(int vnode, Shape shape) {
        return shape.eligible().vnodes().get(vnode)
                && supply.admits(vnode, place.sharing())
                && !(place.arrangement() == Place.Arrangement.VSCATTER && takenByVnode.containsKey(vnode))
                && (shape.wish().isEmpty() || canHave(vnode, shape.wish()));
    }

    private boolean canHave(int vnode, Wish wish) {
        return wish.obstacle(vnode, supply).isEmpty() && wish.agreesWith(valuesByVnode.getOrDefault(vnode, Map.of()));
    }

    /** For each vnode that it would change, the resources. */
    List<Set<String>> changes() {
        return valuesByVnode.entrySet().stream()
                .map(asked -> new VnodeValues(topology.vnode(asked.getKey()).attributes())
                        .lacking(asked.getValue())
                        .keySet())
                .filter(resources -> !resources.isEmpty())
                .toList();
    }

    private boolean holds(int vnode, Shape shape) {
        for (Allocation.Amount need : shape.amounts()) {
            if (left(vnode, need.resource()) < need.amount()) {
                return false;
            }
        }
        return true;
    }

    private long left(int vnode, String resource) {
        return supply.levels(resource).onVnode(vnode)
                - takenByVnode.getOrDefault(vnode, Map.of()).getOrDefault(resource, 0L);
    }

    private void take(int chunk, int vnode, List<Allocation.Amount> amounts, Wish wish) {
        if (!wish.isEmpty()) {
            valuesByVnode.computeIfAbsent(vnode, first -> new HashMap<>()).putAll(wish.values());
        }
        picks.add(new Pick(chunk, topology.vnode(vnode), amounts));
        int host = topology.hostOf(vnode);
        usedHosts.set(host);
        Map<String, Long> taken = takenByVnode.computeIfAbsent(vnode, first -> new HashMap<>());
        for (Allocation.Amount amount : amounts) {
            taken.merge(amount.resource(), amount.amount(), Long::sum);
            if (isDrained(host, amount.resource())) {
                drained.computeIfAbsent(amount.resource(), first -> new BitSet())
                        .set(host);
            }
        }
    }

    private boolean isDrained(int host, String resource) {
        for (int vnode = topology.firstOf(host); vnode < topology.endOf(host); vnode++) {
            if (left(vnode, resource) > 0) {
                return false;
            }
        }
        return true;
    }
}
