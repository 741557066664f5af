package org.millrace.scheduler.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.millrace.model.Limits;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/** Makes an allocation of picks, by giving each chunk the lowest free position and GPU devices of its host. */
public final class Numbering {
    /** The most that allocations may take of a record. The rest is for the job that is stored beside them. */
    public static final int ALLOCATION_BYTES = Limits.RECORD_BYTES / 4 * 3;

    private static final int HEADER_BYTES = 512;
    private static final int BYTES_PER_SLOT = 12;
    private static final int BYTES_PER_GPU = 3;
    private static final int BYTES_PER_AMOUNT = 14;

    private final Ledger ledger;
    private final Capacity capacity;
    private final Map<List<Allocation.Amount>, Integer> shares = new LinkedHashMap<>();
    private final Map<String, Integer> nextPosition = new HashMap<>();
    private final Map<String, Integer> nextGpu = new HashMap<>();
    private final List<Allocation.Slot> slots = new ArrayList<>();

    private Numbering(Ledger ledger, Capacity capacity) {
        this.ledger = ledger;
        this.capacity = capacity;
    }

    /** Empty if the allocation would not fit a record. */
    static Optional<Allocation> allocate(
            Ledger ledger, Capacity capacity, String partition, int request, List<Pick> picks) {
        if (!fitsRecord(picks)) {
            return Optional.empty();
        }
        Numbering numbering = new Numbering(ledger, capacity);
        picks.forEach(numbering::add);
        String spool = ledger.node(picks.get(0).vnode().name()).orElseThrow().spool();
        List<Allocation.Share> shares =
                numbering.shares.keySet().stream().map(Allocation.Share::new).toList();
        return Optional.of(
                new Allocation(partition, ledger.nextId(), request, spool, shares, List.copyOf(numbering.slots)));
    }

    static boolean fitsRecord(List<Pick> picks) {
        long bytes = HEADER_BYTES;
        Set<List<Allocation.Amount>> shares = new HashSet<>();
        for (Pick pick : picks) {
            bytes += shares.add(pick.amounts()) ? shareBytes(pick.amounts()) : 0;
            bytes += slotBytes(pick.vnode().name(), pick.vnode().host(), Math.min(gpusOf(pick), ALLOCATION_BYTES));
        }
        return bytes <= ALLOCATION_BYTES;
    }

    /** No less than the allocation takes when it is encoded. */
    public static long bytes(Allocation allocation) {
        long bytes = HEADER_BYTES;
        for (Allocation.Share share : allocation.shares()) {
            bytes += shareBytes(share.amounts());
        }
        for (Allocation.Slot slot : allocation.slots()) {
            bytes += slotBytes(slot.vnode(), slot.host(), slot.gpus().size());
        }
        return bytes;
    }

    private static long shareBytes(List<Allocation.Amount> amounts) {
        long bytes = 0;
        for (Allocation.Amount amount : amounts) {
            bytes += BYTES_PER_AMOUNT + bytes(amount.resource()) + bytes(amount.shown());
        }
        return bytes;
    }

    private static long slotBytes(String vnode, String host, long gpus) {
        return BYTES_PER_SLOT + bytes(vnode) + (host.equals(vnode) ? 0 : 2 + bytes(host)) + BYTES_PER_GPU * gpus;
    }

    private static long bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    private void add(Pick pick) {
        Node vnode = pick.vnode();
        int share = shares.computeIfAbsent(pick.amounts(), first -> shares.size());
        String otherHost = vnode.host().equals(vnode.name()) ? null : vnode.host();
        slots.add(new Allocation.Slot(vnode.name(), otherHost, pick.chunk(), share, position(pick), devices(pick)));
    }

    private int position(Pick pick) {
        if (!slots.isEmpty() && slots.get(slots.size() - 1).chunk() == pick.chunk()) {
            return slots.get(slots.size() - 1).position();
        }
        String host = pick.vnode().host();
        int position = ledger.loadOfHost(host).freePositionFrom(nextPosition.getOrDefault(host, 0));
        nextPosition.put(host, position + 1);
        return position;
    }

    /** On an overcommitted host the numbers wrap round, so that a job is given only devices that exist. */
    private List<Integer> devices(Pick pick) {
        long wanted = gpusOf(pick);
        long installed = wanted == 0 ? 0 : installedGpus(pick.vnode());
        String host = pick.vnode().host();
        if (installed == 0) {
            return List.of();
        }
        Set<Integer> devices = new TreeSet<>();
        while (devices.size() < Math.min(wanted, installed)) {
            int next = nextGpu.getOrDefault(host, 0);
            int device = next < installed ? ledger.loadOfHost(host).freeGpuFrom(next) : next;
            nextGpu.put(host, device + 1);
            devices.add((int) (device % installed));
        }
        return List.copyOf(devices);
    }

    private long installedGpus(Node vnode) {
        Topology topology = capacity.topology();
        int host = topology.hostOf(topology.numberOf(vnode.name()).orElseThrow());
        return IntStream.range(topology.firstOf(host), topology.endOf(host))
                .mapToLong(capacity.levels("ngpus")::onVnode)
                .reduce(0, Levels::sum);
    }

    private static long gpusOf(Pick pick) {
        for (Allocation.Amount amount : pick.amounts()) {
            if (amount.resource().equals("ngpus")) {
                return amount.amount();
            }
        }
        return 0;
    }
}
