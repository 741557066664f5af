package org.millrace.scheduler.placement;

import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.node.Node;

/**
 * The vnodes that share a value of a resource.
 *
 * @param name such as {@code rack=left}
 * @param cpus of all its vnodes, busy or not; likewise {@code memory}
 */
record PlacementSet(String name, BitSet vnodes, BitSet hosts, long cpus, long memory) {
    private static final Comparator<PlacementSet> BY_SIZE =
            Comparator.comparingLong(PlacementSet::cpus).thenComparingLong(PlacementSet::memory);

    /** One for each value of each key, smallest first. A vnode with several values is in several. */
    static List<PlacementSet> by(List<String> keys, boolean groupsUnset, Capacity capacity) {
        Topology topology = capacity.topology();
        Map<String, BitSet> members = new LinkedHashMap<>();
        for (String key : keys) {
            for (int vnode = 0; vnode < topology.vnodeCount(); vnode++) {
                List<String> values = valuesOf(topology.vnode(vnode), key);
                for (String value : values.isEmpty() && groupsUnset ? List.of("\"\"") : values) {
                    members.computeIfAbsent(key + "=" + value, name -> new BitSet())
                            .set(vnode);
                }
            }
        }
        return members.entrySet().stream()
                .map(set -> new PlacementSet(
                        set.getKey(),
                        set.getValue(),
                        topology.hostsOf(set.getValue()),
                        sum(set.getValue(), capacity, "ncpus"),
                        sum(set.getValue(), capacity, "mem")))
                .sorted(BY_SIZE)
                .toList();
    }

    /** Smallest first and, among equal ones, fullest first, which keeps the roomy ones for the jobs that need them. */
    static List<PlacementSet> inOrderOfUse(List<PlacementSet> sets, Supply supply) {
        record Room(PlacementSet set, long cpus, long memory) {}
        return sets.stream()
                .map(set -> new Room(set, sum(set.vnodes(), supply, "ncpus"), sum(set.vnodes(), supply, "mem")))
                .sorted(Comparator.comparing(Room::set, BY_SIZE)
                        .thenComparingLong(Room::cpus)
                        .thenComparingLong(Room::memory))
                .map(Room::set)
                .toList();
    }

    /** The same demand, with only this set's vnodes to choose from. */
    Demand confine(Demand demand) {
        return demand.reshaped(shape -> shape.within(vnodes, hosts));
    }

    private static List<String> valuesOf(Node vnode, String key) {
        String unset = switch (key) {
            case "host" -> vnode.host();
            case "vnode" -> vnode.name();
            default -> "";
        };
        return ValueType.items(vnode.attributes().getOrDefault("resources_available." + key, unset));
    }

    private static long sum(BitSet vnodes, Supply supply, String resource) {
        return vnodes.stream().mapToLong(supply.levels(resource)::onVnode).reduce(0, Levels::sum);
    }
}
