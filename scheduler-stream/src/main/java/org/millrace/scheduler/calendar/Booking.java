package org.millrace.scheduler.calendar;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.model.calendar.Span;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.request.Term;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.scheduler.Allocation;

/** Amounts on vnodes that are promised for a span. Two bookings are equal only if they are the same object. */
public final class Booking {
    private final String name;
    private final Span span;
    private final Allocation allocation;
    private final Place.Sharing sharing;
    private final Map<String, String> resources;
    private final @Nullable String queue;
    private final List<Chunk> chunks;
    private @Nullable SortedMap<String, List<Allocation.Amount>> byVnode;
    private @Nullable Map<String, Set<Term>> termsByVnode;

    /**
     * @param name of what it is for, such as a reservation, whose occurrences share one
     * @param sharing as for a job: an exclusive booking keeps all else off its vnodes or hosts
     * @param queue the queue whose jobs run in it, and nowhere else
     */
    public Booking(String name, Span span, Allocation allocation, Place.Sharing sharing, @Nullable String queue) {
        this(name, span, allocation, sharing, Map.of(), List.of(), queue);
    }

    /** One that also takes from the pools what the request asks of them. */
    public Booking(String name, Span span, Allocation allocation, Request request, @Nullable String queue) {
        this(name, span, allocation, request.place().sharing(), request.resources(), request.chunks(), queue);
    }

    private Booking(
            String name,
            Span span,
            Allocation allocation,
            Place.Sharing sharing,
            Map<String, String> resources,
            List<Chunk> chunks,
            @Nullable String queue) {
        this.resources = resources;
        this.chunks = chunks;
        this.name = name;
        this.span = span;
        this.allocation = allocation;
        // A vnode can change only while nothing else is on it.
        this.sharing = allocation.needsProvisioning() ? Collections.max(List.of(Place.Sharing.EXCL, sharing)) : sharing;
        this.queue = queue;
    }

    public String name() {
        return name;
    }

    public Span span() {
        return span;
    }

    public Allocation allocation() {
        return allocation;
    }

    public Place.Sharing sharing() {
        return sharing;
    }

    public Optional<String> queue() {
        return Optional.ofNullable(queue);
    }

    Map<String, String> resources() {
        return resources;
    }

    boolean isFor(String jobsQueue) {
        return jobsQueue.equals(queue);
    }

    Set<String> vnodes() {
        return byVnode().keySet();
    }

    long amountOn(String vnode, String resource) {
        return total(byVnode().getOrDefault(vnode, List.of()), resource);
    }

    boolean names(String resource) {
        return allocation.shares().stream()
                .flatMap(share -> share.amounts().stream())
                .anyMatch(amount -> amount.resource().equals(resource));
    }

    /** Whether its chunks on this vnode name all of these values. */
    boolean namesOn(String vnode, Map<String, String> values) {
        Set<Term> named = termsByVnode().getOrDefault(vnode, Set.of());
        return values.entrySet().stream().allMatch(value -> named.contains(new Term(value.getKey(), value.getValue())));
    }

    private Map<String, Set<Term>> termsByVnode() {
        if (termsByVnode == null) {
            List<Chunk> singly = chunks.stream().flatMap(Chunk::repeated).toList();
            termsByVnode = allocation.slots().stream()
                    .filter(slot -> slot.chunk() < singly.size())
                    .collect(Collectors.groupingBy(
                            Allocation.Slot::vnode,
                            Collectors.flatMapping(
                                    slot -> singly.get(slot.chunk()).terms().stream(), Collectors.toSet())));
        }
        return termsByVnode;
    }

    static long total(List<Allocation.Amount> amounts, String resource) {
        long total = 0;
        for (Allocation.Amount amount : amounts) {
            if (amount.resource().equals(resource)) {
                total = Levels.sum(total, amount.amount());
            }
        }
        return total;
    }

    private SortedMap<String, List<Allocation.Amount>> byVnode() {
        if (byVnode == null) {
            byVnode = new TreeMap<>();
            for (Allocation.Slot slot : allocation.slots()) {
                byVnode.computeIfAbsent(slot.vnode(), first -> new ArrayList<>())
                        .addAll(allocation.amounts(slot));
            }
        }
        return byVnode;
    }
}
