package org.millrace.scheduler.calendar;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.millrace.model.calendar.Span;

/**
 * The bookings that no job may disturb. This is an index on the heap: whoever stores a booking puts it here when the
 * state is opened, and from its appliers.
 */
public final class Bookings {
    private final Map<String, List<Booking>> byName = new HashMap<>();
    private final Map<String, List<Booking>> byQueue = new HashMap<>();
    private final NavigableSet<Booking> byStart = new TreeSet<>(
            Comparator.comparing((Booking booking) -> booking.span().from()).thenComparing(Booking::name));

    /** Replaces all that was booked under this name. The bookings bear it, and each starts at another time. */
    public void put(String name, List<Booking> bookings) {
        remove(name);
        byName.put(name, List.copyOf(bookings));
        for (Booking booking : bookings) {
            byStart.add(booking);
            booking.queue()
                    .ifPresent(queue -> byQueue.computeIfAbsent(queue, first -> new ArrayList<>())
                            .add(booking));
        }
    }

    public void remove(String name) {
        for (Booking booking : byName.getOrDefault(name, List.of())) {
            byStart.remove(booking);
            booking.queue().ifPresent(byQueue::remove);
        }
        byName.remove(name);
    }

    public boolean isEmpty() {
        return byStart.isEmpty();
    }

    /** Whether this queue's jobs may run only inside bookings. */
    public boolean confines(String queue) {
        return byQueue.containsKey(queue);
    }

    /** The booking that this queue's jobs run in at that time. */
    public Optional<Booking> serving(String queue, Instant time) {
        return byQueue.getOrDefault(queue, List.of()).stream()
                .filter(booking -> booking.span().contains(time))
                .findFirst();
    }

    /** In the order of their starts. */
    public List<Booking> overlapping(Span span) {
        List<Booking> found = new ArrayList<>();
        for (Booking booking : byStart) {
            if (!booking.span().from().isBefore(span.to())) {
                break;
            }
            if (booking.span().overlaps(span)) {
                found.add(booking);
            }
        }
        return found;
    }
}
