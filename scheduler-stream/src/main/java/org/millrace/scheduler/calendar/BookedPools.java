package org.millrace.scheduler.calendar;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;

/** What bookings take of the server's pools, such as licences. Only this partition's jobs and bookings are counted. */
final class BookedPools {
    private static final String SERVER = "";

    private final PoolSizes sizes;
    private final Calendar calendar;

    BookedPools(PoolSizes sizes, Calendar calendar) {
        this.sizes = sizes;
        this.calendar = calendar;
    }

    /**
     * Whether these amounts are free from a time on, beside the bookings.
     *
     * @param ignored a queue whose jobs are not in the way
     * @param inTheWay in the order of their starts
     */
    boolean leave(Map<String, Long> amounts, Instant from, String ignored, List<Booking> inTheWay) {
        return sizes.shortage(SERVER, amounts, pool -> ifNothingEnds(pool.resource(), inTheWay))
                        .isEmpty()
                || sizes.shortage(SERVER, amounts, pool -> peak(pool.resource(), from, ignored, inTheWay))
                        .isEmpty();
    }

    /** Most requests fit beside even this much, which saves going through the ledger. */
    private long ifNothingEnds(String resource, List<Booking> inTheWay) {
        long running = calendar.ledger().running().amount(RunningTotals.Account.overall(SERVER), resource);
        return inTheWay.stream().mapToLong(booking -> booked(booking, resource)).reduce(running, Levels::sum);
    }

    /** Use rises only when a booking starts. */
    private long peak(String resource, Instant from, String ignored, List<Booking> inTheWay) {
        List<LedgerEntry> users = calendar.ledger().entries().stream()
                .filter(entry -> held(entry, resource) > 0 && !queueOf(entry).equals(ignored))
                .toList();
        long peak = taken(resource, from, users, List.of());
        List<Booking> active = new ArrayList<>();
        for (Booking starting : inTheWay) {
            if (booked(starting, resource) > 0) {
                Instant time = Collections.max(List.of(from, starting.span().from()));
                active.removeIf(booking -> !booking.span().contains(time));
                active.add(starting);
                peak = Math.max(peak, taken(resource, time, users, active));
            }
        }
        return peak;
    }

    /** The jobs of a booking use what it has booked, so they are not counted again. */
    private long taken(String resource, Instant time, List<LedgerEntry> users, List<Booking> active) {
        long byJobs = users.stream()
                .filter(entry -> calendar.endOf(entry).isAfter(time))
                .filter(entry -> active.stream().noneMatch(booking -> booking.isFor(queueOf(entry))))
                .mapToLong(entry -> held(entry, resource))
                .reduce(0, Levels::sum);
        return active.stream().mapToLong(booking -> booked(booking, resource)).reduce(byJobs, Levels::sum);
    }

    private long booked(Booking booking, String resource) {
        return sizes.amountIn(booking.resources(), resource);
    }

    private static long held(LedgerEntry entry, String resource) {
        return entry.holding().holds(resource) ? entry.holding().amounts().getOrDefault(resource, 0L) : 0;
    }

    private static String queueOf(LedgerEntry entry) {
        return entry.holding().holder().queue();
    }
}
