package org.millrace.schemas.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resources that a ledger has set aside for one run.
 *
 * @param id unique within the partition
 * @param request which of the job's requests this satisfies, from 0
 * @param spool the spool id of the first host's agent at the time; an agent with another never starts the run
 * @param shares the distinct sets of resources that the slots take, kept apart so that large placements stay small
 * @param slots in the order of {@code exec_vnode}; the script runs on the first one's host
 * @param provisioning null unless some of its vnodes had to change before the script could start
 */
public record Allocation(
        String partition,
        long id,
        int request,
        String spool,
        List<Share> shares,
        List<Slot> slots,
        @Nullable Provisioning provisioning) {
    public Allocation(String partition, long id, int request, String spool, List<Share> shares, List<Slot> slots) {
        this(partition, id, request, spool, shares, slots, null);
    }
    /** The consumables taken from one vnode, in the order that {@code exec_vnode} shows them. */
    public record Share(List<Amount> amounts) {}

    /** @param shown the amount as {@code exec_vnode} shows it */
    public record Amount(String resource, long amount, String shown) {}

    /**
     * One chunk's part of one vnode.
     *
     * @param otherHost the vnode's host, if that has another name
     * @param chunk counts the request's chunks one by one, from 0; slots of one chunk are adjacent and on one host
     * @param share an index into {@code shares}
     * @param position the number after the slash in {@code exec_host}
     * @param gpus the host's device numbers
     */
    public record Slot(
            String vnode, @Nullable String otherHost, int chunk, int share, int position, List<Integer> gpus) {
        public String host() {
            return otherHost == null ? vnode : otherHost;
        }
    }

    /**
     * @param targets those still to be reached
     * @param seconds how long the slowest vnode is expected to take, or once all are ready, how long they took
     */
    public record Provisioning(List<Target> targets, long seconds) {}

    /**
     * All that the job asks of some vnodes, each of which lacks part of it.
     *
     * @param slots for each of the vnodes, the index of one of its slots
     */
    public record Target(SortedMap<String, String> values, List<Integer> slots) {}

    public Allocation with(Provisioning changes) {
        return new Allocation(partition, id, request, spool, shares, slots, changes);
    }

    /** Once its vnodes are ready. A new image may have come with a new spool. */
    public Allocation provisioned(long seconds, String spoolNow) {
        return new Allocation(partition, id, request, spoolNow, shares, slots, new Provisioning(List.of(), seconds));
    }

    public boolean needsProvisioning() {
        return provisioning != null && !provisioning.targets().isEmpty();
    }

    /** By how much provisioning puts off the start of the walltime. */
    public Duration delay() {
        return provisioning == null ? Duration.ZERO : Duration.ofSeconds(provisioning.seconds());
    }

    /** The vnodes that must change, in the order of their slots, with all that the job asks of each. */
    public Map<String, SortedMap<String, String>> targets() {
        if (provisioning == null) {
            return Map.of();
        }
        SortedMap<Integer, SortedMap<String, String>> bySlot = new TreeMap<>();
        provisioning.targets().forEach(target -> target.slots().forEach(slot -> bySlot.put(slot, target.values())));
        Map<String, SortedMap<String, String>> byVnode = new LinkedHashMap<>();
        bySlot.forEach((slot, values) -> byVnode.put(slots.get(slot).vnode(), values));
        return byVnode;
    }

    public String firstHost() {
        return slots.get(0).host();
    }

    /** In the order of their slots. */
    public Set<String> hosts() {
        return slots.stream().map(Slot::host).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Those of which it holds some amount. */
    public List<String> resources() {
        return shares.stream()
                .flatMap(share -> share.amounts().stream())
                .map(Amount::resource)
                .distinct()
                .toList();
    }

    public List<Amount> amounts(Slot slot) {
        return shares.get(slot.share()).amounts();
    }

    /** The slots of each chunk, in order. */
    public List<List<Slot>> chunks() {
        List<List<Slot>> chunks = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= slots.size(); next++) {
            if (next == slots.size()
                    || slots.get(next).chunk() != slots.get(first).chunk()) {
                chunks.add(slots.subList(first, next));
                first = next;
            }
        }
        return chunks;
    }

    /** How much of a resource these slots take together. */
    public long total(String resource, List<Slot> of) {
        long total = 0;
        for (Slot slot : of) {
            for (Amount amount : amounts(slot)) {
                total += amount.resource().equals(resource) ? amount.amount() : 0;
            }
        }
        return total;
    }

    /** As in {@code (n1:ncpus=2)+(n2:ncpus=2)}. */
    public String execVnode() {
        StringJoiner all = new StringJoiner("+");
        for (List<Slot> chunk : chunks()) {
            StringJoiner parts = new StringJoiner("+", "(", ")");
            chunk.forEach(slot -> parts.add(describe(slot)));
            all.add(parts.toString());
        }
        return all.toString();
    }

    /** As in {@code n1/0*2+n2/0*2}. */
    public String execHost() {
        StringJoiner hosts = new StringJoiner("+");
        for (List<Slot> chunk : chunks()) {
            long cpus = total("ncpus", chunk);
            hosts.add(chunk.get(0).host() + "/" + chunk.get(0).position() + (cpus == 1 ? "" : "*" + cpus));
        }
        return hosts.toString();
    }

    /** The same slots with only some of their resources. */
    public Allocation keeping(Predicate<String> resources) {
        List<Share> kept = shares.stream()
                .map(share -> new Share(share.amounts().stream()
                        .filter(amount -> resources.test(amount.resource()))
                        .toList()))
                .toList();
        return new Allocation(partition, id, request, spool, kept, slots);
    }

    /** As in {@code n1:ncpus=2}. */
    public String describe(Slot slot) {
        StringJoiner text = new StringJoiner(":").add(slot.vnode());
        for (Amount amount : amounts(slot)) {
            text.add(amount.resource() + "=" + amount.shown());
        }
        return text.toString();
    }
}
