package org.millrace.scheduler.calendar;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.calendar.Span;
import org.millrace.model.request.Place;
import org.millrace.scheduler.ledger.Tenancy;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/**
 * Whether a job that is tied to its vnodes finds what it needs there, and when. It looks at those vnodes only, and asks
 * nothing of their state.
 */
public final class Room {
    /** @param sharing null for a suspended job, which shuts nobody out */
    private record Use(Span span, ToLongFunction<String> amount, Place.@Nullable Sharing sharing) {}

    private final Calendar calendar;
    private final Capacity capacity;
    private final Topology topology;
    private final Holding job;
    private final Allocation wanted;
    private final List<Booking> bookings;

    /** Whether it runs in a reservation, of which it may use only what the other jobs there leave. */
    private final boolean enclosed;

    private final Map<Integer, List<Use>> uses = new HashMap<>();

    /**
     * @param wanted what the job needs on top of what all others hold
     * @param more bookings that are in its way besides the calendar's
     */
    public Room(Calendar calendar, Holding job, Allocation wanted, List<Booking> more) {
        this.calendar = calendar;
        this.capacity = calendar.placer().capacity();
        this.topology = capacity.topology();
        this.job = job;
        this.wanted = wanted;
        enclosed = calendar.bookings().confines(job.holder().queue());
        bookings = calendar.bookings().overlapping(new Span(calendar.now(), Span.END_OF_TIME));
        bookings.addAll(more);
    }

    public boolean isFree(Span span) {
        Booking need = new Booking("", span, wanted, job.sharing(), null);
        return need.vnodes().stream()
                .map(name -> topology.numberOf(name).orElseThrow())
                .allMatch(vnode -> isShareable(vnode, span) && hasAmounts(vnode, need));
    }

    /** The first time from which it is free for so long, if one is in sight. */
    public Optional<Instant> earliest(Duration length) {
        SortedSet<Instant> times = new TreeSet<>(Set.of(calendar.now()));
        wanted.slots().stream()
                .map(slot -> topology.numberOf(slot.vnode()).orElseThrow())
                .flatMap(vnode -> siblingsOf(vnode).boxed())
                .distinct()
                .forEach(vnode ->
                        usesOf(vnode).forEach(use -> times.add(use.span().to())));
        return times.stream().filter(time -> isFree(Span.lasting(time, length))).findFirst();
    }

    private boolean isShareable(int vnode, Span span) {
        Place.Sharing mine = topology.sharing(vnode).resolve(job.sharing());
        return siblingsOf(vnode)
                .allMatch(other -> usesOf(other).stream()
                        .filter(use -> use.sharing() != null && use.span().overlaps(span))
                        .map(use -> topology.sharing(other).resolve(Objects.requireNonNull(use.sharing())))
                        .allMatch(theirs -> other == vnode
                                ? mine == Place.Sharing.SHARED && theirs == Place.Sharing.SHARED
                                : mine != Place.Sharing.EXCLHOST && theirs != Place.Sharing.EXCLHOST));
    }

    /** Use rises only when one begins, so the most is taken then or at the start of the span. */
    private boolean hasAmounts(int vnode, Booking need) {
        Span span = need.span();
        List<Instant> peaks = Stream.concat(
                        Stream.of(span.from()),
                        usesOf(vnode).stream().map(use -> use.span().from()).filter(span::contains))
                .distinct()
                .toList();
        return wanted.resources().stream().allMatch(resource -> {
            long asked = need.amountOn(topology.vnode(vnode).name(), resource);
            return asked == 0
                    || peaks.stream().allMatch(time -> asked <= whole(vnode, resource) - taken(vnode, resource, time));
        });
    }

    private long whole(int vnode, String resource) {
        long onVnode = capacity.knows(resource) ? capacity.levels(resource).onVnode(vnode) : 0;
        if (!enclosed) {
            return onVnode;
        }
        return calendar.bookings()
                .serving(job.holder().queue(), calendar.now())
                .map(booking -> booking.names(resource)
                        ? booking.amountOn(topology.vnode(vnode).name(), resource)
                        : onVnode)
                .orElse(0L);
    }

    private long taken(int vnode, String resource, Instant time) {
        return usesOf(vnode).stream()
                .filter(use -> use.span().contains(time))
                .mapToLong(use -> use.amount().applyAsLong(resource))
                .reduce(0, Levels::sum);
    }

    private IntStream siblingsOf(int vnode) {
        int host = topology.hostOf(vnode);
        return IntStream.range(topology.firstOf(host), topology.endOf(host));
    }

    private List<Use> usesOf(int vnode) {
        return uses.computeIfAbsent(
                vnode, first -> readUses(topology.vnode(vnode).name()));
    }

    /** Seen from outside, a reservation stands for the jobs in it. */
    private List<Use> readUses(String vnode) {
        List<Use> found = new ArrayList<>();
        for (Tenancy tenancy : calendar.ledger().loadOf(vnode).tenancies()) {
            Holding other = tenancy.entry().holding();
            String queue = other.holder().queue();
            boolean counts = enclosed
                    ? queue.equals(job.holder().queue())
                    : calendar.bookings().serving(queue, calendar.now()).isEmpty();
            if (counts && other.id() != job.id()) {
                found.add(new Use(
                        new Span(calendar.now(), calendar.endOf(tenancy.entry())),
                        resource -> Booking.total(tenancy.amounts(), resource),
                        other.isSuspended() ? null : other.sharing()));
            }
        }
        for (Booking booking : bookings) {
            if (!enclosed && booking.vnodes().contains(vnode)) {
                found.add(new Use(booking.span(), resource -> booking.amountOn(vnode, resource), booking.sharing()));
            }
        }
        return found;
    }
}
