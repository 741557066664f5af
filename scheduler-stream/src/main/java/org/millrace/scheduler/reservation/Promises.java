package org.millrace.scheduler.reservation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.calendar.Span;
import org.millrace.model.reservation.ReservationId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Bookings;
import org.millrace.schemas.reservation.BookingEvent;
import org.millrace.schemas.reservation.BookingRow.Promise;
import org.millrace.schemas.reservation.Occurrence;

/** The reservations that a scheduler has confirmed. It keeps the calendar's bookings in step with them. */
public final class Promises {
    private final Table<Promise> rows;
    private final Bookings bookings;
    private final SortedMap<Long, Promise> byNumber = new TreeMap<>();

    public Promises(Store store, Bookings bookings) {
        this.rows = new Table<>(store, "reservation", Promise.class);
        this.bookings = bookings;
        rows.all().forEach(this::index);
    }

    public Optional<Promise> find(ReservationId id) {
        return Optional.ofNullable(byNumber.get(id.number()));
    }

    /** Oldest first. */
    public List<Promise> all() {
        return List.copyOf(byNumber.values());
    }

    /** A reservation that has the vnode, now or later. */
    public Optional<ReservationId> holderOf(String vnode) {
        return byNumber.values().stream()
                .filter(promise -> promise.plan().placementsFrom(promise.current()).stream()
                        .flatMap(placement -> placement.slots().stream())
                        .anyMatch(slot -> slot.vnode().equals(vnode)))
                .map(Promise::id)
                .findFirst();
    }

    public void put(Promise promise) {
        rows.put(Key.of(promise.id().number()), promise);
        index(promise);
    }

    /** @param nextAllocation the id of the ledger's next allocation */
    public void advance(BookingEvent.BookingAdvanced event, long nextAllocation) {
        Promise was = find(event.id()).orElseThrow();
        long first = event.current() == was.current() ? was.firstAllocation() : nextAllocation;
        put(new Promise(was.id(), was.spec(), was.plan(), event.current(), event.running(), first));
    }

    public void remove(ReservationId id) {
        rows.remove(Key.of(id.number()));
        byNumber.remove(id.number());
        bookings.remove(id.queue());
    }

    private void index(Promise promise) {
        byNumber.put(promise.id().number(), promise);
        String queue = promise.id().queue();
        List<Booking> ahead = new ArrayList<>();
        for (int index = promise.current(); index < promise.spec().occurrences().size(); index++) {
            Occurrence occurrence = promise.spec().occurrences().get(index);
            // Its shard has said that it runs, even if the clock here is behind.
            Instant start = promise.running() && index == promise.current() ? Instant.EPOCH : occurrence.start();
            ahead.add(new Booking(
                    queue,
                    new Span(start, occurrence.end()),
                    promise.plan().placement(index),
                    promise.spec().request(),
                    queue));
        }
        bookings.put(queue, ahead);
    }
}
