package org.millrace.scheduler.reservation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.Limits;
import org.millrace.model.calendar.Span;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.placement.NamedVnodes;
import org.millrace.scheduler.placement.Numbering;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.scheduler.Allocation;

/** Finds vnodes for the occurrences of one reservation. What it has booked already is never in its own way. */
final class Siting {
    /** Leaves room in the reservation's row for two specs. */
    private static final long MOST_PLAN_BYTES = Limits.RECORD_BYTES / 2;

    private final Calendar calendar;
    private final String partition;
    private final String name;
    private final ReservationSpec spec;

    Siting(Calendar calendar, String partition, ReservationId id, ReservationSpec spec) {
        this.calendar = calendar;
        this.partition = partition;
        this.name = id.queue();
        this.spec = spec;
    }

    static boolean fitsRecord(Plan plan) {
        return plan.placements().stream().mapToLong(Numbering::bytes).sum() <= MOST_PLAN_BYTES;
    }

    boolean isFree(Allocation placement, Occurrence occurrence) {
        return poolsHold(occurrence)
                && calendar.holds(
                        new Booking(
                                name,
                                span(occurrence),
                                placement,
                                spec.request().place().sharing(),
                                name),
                        List.of());
    }

    Optional<Allocation> find(Occurrence occurrence) {
        return calendar.fit(spec.like(), spec.request(), span(occurrence), name, List.of())
                .filter(picks -> poolsHold(occurrence))
                .flatMap(this::allocate);
    }

    private boolean poolsHold(Occurrence occurrence) {
        return calendar.poolsHold(spec.request(), span(occurrence), name);
    }

    /** Every vnode of a maintenance reservation's hosts, whatever else is on them. Empty if a host is not here. */
    Optional<Allocation> wholeHosts() {
        Capacity capacity = calendar.placer().capacity();
        Map<String, List<Node>> byHost = calendar.ledger().nodes().stream().collect(Collectors.groupingBy(Node::host));
        List<Pick> picks = new ArrayList<>();
        for (int chunk = 0; chunk < spec.hosts().size(); chunk++) {
            List<Node> vnodes = byHost.get(spec.hosts().get(chunk));
            if (vnodes == null) {
                return Optional.empty();
            }
            for (Node vnode : vnodes) {
                long cpus = capacity.levels("ncpus")
                        .onVnode(capacity.topology().numberOf(vnode.name()).orElseThrow());
                picks.add(new Pick(chunk, vnode, List.of(new Allocation.Amount("ncpus", cpus, Long.toString(cpus)))));
            }
        }
        return allocate(picks);
    }

    /** Refuses text that does not name this partition's vnodes, once for each chunk. */
    Allocation named(String vnodes, ResourceCatalog catalog) {
        List<Pick> picks = new NamedVnodes(calendar.ledger(), catalog).read(vnodes, spec.request());
        int chunks = spec.request().chunks().stream().mapToInt(Chunk::count).sum();
        if (picks.get(picks.size() - 1).chunk() + 1 != chunks) {
            throw PbsError.BAD_NODE_SPEC.exception().advising("name a vnode for each of the " + chunks + " chunks");
        }
        return allocate(picks).orElseThrow(PbsError.TOO_LARGE::exception);
    }

    /** Moves only the chunks that have a lost slot, so that jobs on the others stay inside the reservation. */
    Optional<Allocation> patch(Allocation placement, Occurrence occurrence, Predicate<Allocation.Slot> isLost) {
        Request whole = spec.request();
        if (whole.place().arrangement() == Place.Arrangement.PACK
                || whole.place().group() != null) {
            return Optional.empty();
        }
        List<Integer> lost = placement.slots().stream()
                .filter(isLost)
                .map(Allocation.Slot::chunk)
                .distinct()
                .toList();
        List<Chunk> singles = whole.chunks().stream()
                .flatMap(chunk -> Collections.nCopies(chunk.count(), new Chunk(1, chunk.terms())).stream())
                .toList();
        Request missing = new Request(
                whole.asked(),
                whole.resources(),
                lost.stream().map(singles::get).toList(),
                whole.place());
        List<Allocation.Slot> keptSlots = placement.slots().stream()
                .filter(slot -> !lost.contains(slot.chunk()))
                .toList();
        Allocation kept =
                new Allocation(partition, placement.id(), 0, placement.spool(), placement.shares(), keptSlots);
        Booking inTheWay = new Booking(name + " kept", span(occurrence), kept, keepingApart(whole.place()), name);
        return calendar.fit(spec.like(), missing, span(occurrence), name, List.of(inTheWay))
                .flatMap(found -> allocate(Stream.concat(
                                keptSlots.stream()
                                        .map(slot -> new Pick(
                                                slot.chunk(),
                                                calendar.ledger()
                                                        .node(slot.vnode())
                                                        .orElseThrow(),
                                                placement.amounts(slot))),
                                found.stream()
                                        .map(pick -> new Pick(lost.get(pick.chunk()), pick.vnode(), pick.amounts())))
                        .sorted(Comparator.comparingInt(Pick::chunk))
                        .toList()));
    }

    /** Scattered chunks stay scattered if the ones that are kept shut the others out. */
    private static Place.Sharing keepingApart(Place place) {
        return switch (place.arrangement()) {
            case SCATTER -> Place.Sharing.EXCLHOST;
            case VSCATTER -> Collections.max(List.of(Place.Sharing.EXCL, place.sharing()));
            case FREE, PACK -> place.sharing();
        };
    }

    private Optional<Allocation> allocate(List<Pick> picks) {
        return calendar.placer().allocate(partition, spec.requestIndex(), picks);
    }

    /** One that its shard is about to end still needs a moment. */
    private Span span(Occurrence occurrence) {
        return new Span(
                occurrence.start(),
                Collections.max(List.of(occurrence.end(), calendar.now().plusSeconds(1))));
    }
}
