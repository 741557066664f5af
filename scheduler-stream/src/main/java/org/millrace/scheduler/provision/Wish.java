package org.millrace.scheduler.provision;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.provision.VnodeValues;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.scheduler.WaitReason;

/** The values that a chunk asks of provisioning resources, and what it would take to get them on each vnode. */
public final class Wish {
    public static final Wish NONE = new Wish(Collections.emptySortedMap());

    /** Ranks before a change that takes no time. */
    private static final long UNCHANGED = -1;

    private final SortedMap<String, String> values;
    private final Map<Integer, SortedMap<String, String>> lacking = new HashMap<>();
    private final Map<Integer, WaitReason.Rule> obstacles = new HashMap<>();
    private final List<Tier> tiers = new ArrayList<>();

    /** The vnodes that could have the values within some time, and their hosts. */
    public record Tier(BitSet vnodes, BitSet hosts) {}

    private Wish(SortedMap<String, String> values) {
        this.values = values;
    }

    public static Wish of(SortedMap<String, String> values, Topology topology, ChangeRules rules) {
        Wish wish = new Wish(values);
        SortedMap<Long, BitSet> bySeconds = new TreeMap<>();
        for (int vnode = 0; vnode < topology.vnodeCount(); vnode++) {
            SortedMap<String, String> changes =
                    new VnodeValues(topology.vnode(vnode).attributes()).lacking(values);
            Optional<WaitReason.Rule> obstacle =
                    changes.isEmpty() ? Optional.empty() : rules.obstacle(topology, vnode, changes.keySet());
            if (!changes.isEmpty()) {
                wish.lacking.put(vnode, changes);
            }
            if (obstacle.isPresent()) {
                wish.obstacles.put(vnode, obstacle.get());
            } else {
                bySeconds
                        .computeIfAbsent(
                                changes.isEmpty() ? UNCHANGED : rules.seconds(changes.keySet()), first -> new BitSet())
                        .set(vnode);
            }
        }
        bySeconds.putIfAbsent(UNCHANGED, new BitSet());
        BitSet within = new BitSet();
        for (BitSet vnodes : bySeconds.values()) {
            within.or(vnodes);
            wish.tiers.add(new Tier((BitSet) within.clone(), topology.hostsOf(within)));
        }
        return wish;
    }

    public SortedMap<String, String> values() {
        return values;
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** First the vnodes that need no change. Each later tier adds those that take the next longer time. */
    public List<Tier> tiers() {
        return tiers;
    }

    /** The same values, as if every vnode had them. */
    public Wish granted() {
        return new Wish(values);
    }

    /** Why the vnode cannot have the values at the supply's time, unless it can. */
    public Optional<WaitReason.Rule> obstacle(int vnode, Supply supply) {
        SortedMap<String, String> changes = lacking.get(vnode);
        if (changes == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(obstacles.get(vnode))
                .or(() -> supply.mayChange(vnode, changes)
                        ? Optional.empty()
                        : Optional.of(WaitReason.Rule.PROVISION_CONFLICT));
    }

    /** Whether a chunk with this wish may share a vnode with chunks that ask for these values. */
    public boolean agreesWith(Map<String, String> others) {
        return values.entrySet().stream()
                .allMatch(
                        own -> others.getOrDefault(own.getKey(), own.getValue()).equals(own.getValue()));
    }
}
