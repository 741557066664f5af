package org.millrace.scheduler.calendar;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.millrace.model.request.Place;
import org.millrace.scheduler.ledger.Tenancy;
import org.millrace.scheduler.ledger.VnodeSharing;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/** What the vnodes can give throughout a span. It differs from the present only on the hosts where something changes. */
final class Forecast implements Supply {
    private final Calendar calendar;
    private final Capacity capacity;
    private final Vacancy vacancy;
    private final Topology topology;
    private final Instant from;

    /** By vnode, in the order of their starts. */
    private final Map<Integer, List<Booking>> booked = new HashMap<>();

    private final BitSet changedHosts = new BitSet();
    private final BitSet open = new BitSet();
    private final BitSet busyVnodes = new BitSet();
    private final BitSet busyHosts = new BitSet();
    private final Map<String, Levels> levels = new HashMap<>();

    /** @param bookings those that overlap the span, in the order of their starts */
    Forecast(Calendar calendar, Instant from, List<Booking> bookings) {
        this(calendar, calendar.placer().vacancy(), from, bookings);
    }

    /** @param vacancy the present, which may be an imagined one */
    Forecast(Calendar calendar, Vacancy vacancy, Instant from, List<Booking> bookings) {
        this.calendar = calendar;
        this.capacity = calendar.placer().capacity();
        this.vacancy = vacancy;
        this.topology = capacity.topology();
        this.from = from;
        for (Booking booking : bookings) {
            booking.vnodes()
                    .forEach(name -> topology.numberOf(name).ifPresent(vnode -> {
                        booked.computeIfAbsent(vnode, first -> new ArrayList<>())
                                .add(booking);
                        changedHosts.set(topology.hostOf(vnode));
                    }));
        }
        if (from.isAfter(calendar.now())) {
            calendar.ledger().forEachEndingBy(from, holding -> markChanged(holding.allocation()));
            calendar.underWay().forEach(booking -> markChanged(booking.allocation()));
            calendar.ledger().locks().vnodes().forEach(this::markChanged);
        }
        changedHosts.stream().forEach(this::readSharing);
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
        int host = topology.hostOf(vnode);
        if (!changedHosts.get(host)) {
            return vacancy.admits(vnode, asked);
        }
        return open.get(vnode)
                && switch (topology.sharing(vnode).resolve(asked)) {
                    case DEFAULT, SHARED -> true;
                    case EXCL -> !busyVnodes.get(vnode);
                    case EXCLHOST -> !busyHosts.get(host);
                };
    }

    /** A top job has planned on the vnode's values. A reservation that names any has its vnodes to itself. */
    @Override
    public boolean mayChange(int vnode, Map<String, String> values) {
        boolean present = !from.isAfter(calendar.now());
        return (present
                        ? vacancy.mayChange(vnode, values)
                        : tenancies(vnode).stream()
                                .noneMatch(tenancy ->
                                        calendar.endOf(tenancy.entry()).isAfter(from)))
                && booked.getOrDefault(vnode, List.of()).stream()
                        .allMatch(booking -> booking.queue().isPresent()
                                && booking.span().from().isAfter(from));
    }

    private void markChanged(Allocation allocation) {
        allocation.slots().forEach(slot -> markChanged(slot.vnode()));
    }

    private void markChanged(String name) {
        topology.numberOf(name).ifPresent(vnode -> changedHosts.set(topology.hostOf(vnode)));
    }

    /** A vnode that is being provisioned takes nothing now, and is expected back even if it is down. */
    private boolean isInService(Node node) {
        return !node.offline() && (calendar.ledger().isLocked(node.name()) ? from.isAfter(calendar.now()) : node.up());
    }

    private void readSharing(int host) {
        boolean heldWhole = false;
        for (int vnode = topology.firstOf(host); vnode < topology.endOf(host); vnode++) {
            Set<Place.Sharing> ways = waysHeld(vnode);
            Node node = calendar.ledger().node(topology.vnode(vnode).name()).orElseThrow();
            boolean inService = isInService(node) && !vacancy.loadOf(vnode).isInMaintenance();
            open.set(vnode, inService && !ways.contains(Place.Sharing.EXCL));
            if (!ways.isEmpty()) {
                busyVnodes.set(vnode);
                busyHosts.set(host);
            }
            heldWhole |= ways.contains(Place.Sharing.EXCLHOST);
        }
        if (heldWhole) {
            open.clear(topology.firstOf(host), topology.endOf(host));
        }
    }

    private Set<Place.Sharing> waysHeld(int vnode) {
        VnodeSharing setting = topology.sharing(vnode);
        Set<Place.Sharing> ways = EnumSet.noneOf(Place.Sharing.class);
        for (Tenancy tenancy : tenancies(vnode)) {
            if (!tenancy.entry().holding().isSuspended()
                    && calendar.endOf(tenancy.entry()).isAfter(from)) {
                ways.add(setting.resolve(tenancy.entry().holding().sharing()));
            }
        }
        booked.getOrDefault(vnode, List.of()).forEach(booking -> ways.add(setting.resolve(booking.sharing())));
        return ways;
    }

    private Levels read(String resource) {
        Levels whole = capacity.levels(resource);
        Levels free = vacancy.levels(resource).copy();
        changedHosts.stream()
                .forEach(host ->
                        free.fill(host, vnode -> open.get(vnode) ? whole.onVnode(vnode) - peak(vnode, resource) : 0));
        return free;
    }

    /** Use rises only when a booking starts, so the most is taken then or at the start of the span. */
    private long peak(int vnode, String resource) {
        long peak = taken(vnode, resource, from, List.of());
        List<Booking> active = new ArrayList<>();
        for (Booking starting : booked.getOrDefault(vnode, List.of())) {
            Instant time =
                    starting.span().from().isAfter(from) ? starting.span().from() : from;
            active.removeIf(booking -> !booking.span().contains(time));
            active.add(starting);
            peak = Math.max(peak, taken(vnode, resource, time, active));
        }
        return peak;
    }

    private long taken(int vnode, String resource, Instant time, List<Booking> active) {
        long taken = running(vnode, resource, time, queue -> true);
        for (Booking booking : active) {
            long usedByItsJobs = booking.queue().isEmpty() ? 0 : running(vnode, resource, time, booking::isFor);
            taken = Levels.sum(
                    taken, Math.max(0, booking.amountOn(topology.vnode(vnode).name(), resource) - usedByItsJobs));
        }
        return taken;
    }

    private long running(int vnode, String resource, Instant time, Predicate<String> queues) {
        long running = 0;
        for (Tenancy tenancy : tenancies(vnode)) {
            if (queues.test(tenancy.entry().holding().holder().queue())
                    && calendar.endOf(tenancy.entry()).isAfter(time)) {
                running = Levels.sum(running, Booking.total(tenancy.amounts(), resource));
            }
        }
        return running;
    }

    private Collection<Tenancy> tenancies(int vnode) {
        return vacancy.loadOf(vnode).tenancies();
    }
}
