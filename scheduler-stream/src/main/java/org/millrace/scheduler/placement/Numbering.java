package org.millrace.scheduler.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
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
        long gpus = 0;
        for (Pick pick : picks) {
            gpus = Levels.sum(gpus, gpusOf(pick));
        }
        if (gpus > ALLOCATION_BYTES / BYTES_PER_GPU) {
            return Optional.empty();
        }
        Numbering numbering = new Numbering(ledger, capacity);
        picks.forEach(numbering::add);
        String spool = ledger.node(picks.get(0).vnode().name()).orElseThrow().spool();
        List<Allocation.Share> shares =
                numbering.shares.keySet().stream().map(Allocation.Share::new).toList();
        Allocation allocation =
                new Allocation(partition, ledger.nextId(), request, spool, shares, List.copyOf(numbering.slots));
        return bytes(allocation) <= ALLOCATION_BYTES ? Optional.of(allocation) : Optional.empty();
    }

    /** No less than the allocation takes when it is encoded. */
    public static long bytes(Allocation allocation) {
        long bytes = bytes(allocation.partition()) + bytes(allocation.spool()) + 2L * BYTES_PER_SLOT;
        for (Allocation.Share share : allocation.shares()) {
            for (Allocation.Amount amount : share.amounts()) {
                bytes += BYTES_PER_AMOUNT + bytes(amount.resource()) + bytes(amount.shown());
            }
        }
        for (Allocation.Slot slot : allocation.slots()) {
            bytes += BYTES_PER_SLOT
                    + bytes(slot.vnode())
                    + (long) BYTES_PER_GPU * slot.gpus().size();
            bytes += slot.otherHost() == null ? 0 : 2 + bytes(slot.host());
        }
        return bytes;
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
