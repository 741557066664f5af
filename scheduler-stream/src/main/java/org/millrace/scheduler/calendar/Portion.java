package org.millrace.scheduler.calendar;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.millrace.model.request.Place;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;

/** The part of a supply that a booking names. */
final class Portion implements Supply {
    private final Supply whole;
    private final Booking booking;
    private final BitSet vnodes = new BitSet();
    private final Map<String, Levels> levels = new HashMap<>();

    Portion(Supply whole, Booking booking) {
        this.whole = whole;
        this.booking = booking;
        booking.vnodes().forEach(name -> whole.topology().numberOf(name).ifPresent(vnodes::set));
    }

    @Override
    public Topology topology() {
        return whole.topology();
    }

    @Override
    public Levels levels(String resource) {
        return levels.computeIfAbsent(resource, this::read);
    }

    @Override
    public boolean admits(int vnode, Place.Sharing asked) {
        return vnodes.get(vnode) && whole.admits(vnode, asked);
    }

    @Override
    public boolean mayChange(int vnode, Map<String, String> values) {
        return whole.mayChange(vnode, values);
    }

    private Levels read(String resource) {
        Levels offered = whole.levels(resource);
        Levels read = new Levels(topology());
        topology().hostsOf(vnodes).stream()
                .forEach(host -> read.fill(
                        host,
                        vnode -> Math.min(
                                offered.onVnode(vnode),
                                booking.amountOn(topology().vnode(vnode).name(), resource))));
        return read;
    }
}
