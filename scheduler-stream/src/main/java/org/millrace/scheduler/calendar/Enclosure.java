package org.millrace.scheduler.calendar;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.millrace.model.request.Place;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;

/** What is left of a booking that is under way, for the jobs of its queue. */
final class Enclosure implements Supply {
    private final Booking booking;
    private final Ledger ledger;
    private final Supply vacancy;
    private final Supply unbooked;
    private final BitSet vnodes = new BitSet();
    private final Map<String, Levels> levels = new HashMap<>();

    /** @param unbooked what the other bookings leave, for resources that this one did not ask for */
    Enclosure(Booking booking, Ledger ledger, Supply vacancy, Supply unbooked) {
        this.booking = booking;
        this.ledger = ledger;
        this.vacancy = vacancy;
        this.unbooked = unbooked;
        booking.vnodes().forEach(name -> vacancy.topology().numberOf(name).ifPresent(vnodes::set));
    }

    @Override
    public Topology topology() {
        return vacancy.topology();
    }

    @Override
    public Levels levels(String resource) {
        return levels.computeIfAbsent(resource, this::read);
    }

    @Override
    public boolean admits(int vnode, Place.Sharing asked) {
        boolean shares = topology().sharing(vnode).resolve(booking.sharing()) == Place.Sharing.SHARED;
        return vnodes.get(vnode) && (shares ? unbooked : vacancy).admits(vnode, asked);
    }

    @Override
    public boolean isEnclosed() {
        return true;
    }

    @Override
    public boolean mayChange(int vnode, Map<String, String> values) {
        return booking.namesOn(topology().vnode(vnode).name(), values) && unbooked.mayChange(vnode, values);
    }

    private Levels read(String resource) {
        IntToLongFunction left =
                booking.names(resource) ? vnode -> unused(vnode, resource) : unbooked.levels(resource)::onVnode;
        Levels read = new Levels(topology());
        topology().hostsOf(vnodes).stream()
                .forEach(host -> read.fill(host, vnode -> vnodes.get(vnode) ? left.applyAsLong(vnode) : 0));
        return read;
    }

    /** A job from outside may have overstayed, so what is booked need not be free. */
    private long unused(int vnode, String resource) {
        String name = topology().vnode(vnode).name();
        long used = ledger.loadOf(name).tenancies().stream()
                .filter(tenancy ->
                        booking.isFor(tenancy.entry().holding().holder().queue()))
                .mapToLong(tenancy -> Booking.total(tenancy.amounts(), resource))
                .reduce(0, Levels::sum);
        return Math.min(
                booking.amountOn(name, resource) - used,
                vacancy.levels(resource).onVnode(vnode));
    }
}
