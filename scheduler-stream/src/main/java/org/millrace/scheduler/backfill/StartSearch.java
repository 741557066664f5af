package org.millrace.scheduler.backfill;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.model.calendar.Span;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.calendar.Hours;
import org.millrace.scheduler.placement.Pick;

/**
 * Finds the earliest start of one request. Time is cut into stretches in each of which the same bookings are in its
 * way. Within one, jobs only end, so a request that fits at some time fits from then on and can be found by halving.
 */
final class StartSearch {
    /** After so many, the search goes on from behind the last booking. */
    private static final int MOST_STRETCHES = 128;

    private final Contender contender;
    private final List<Promise> promises;
    private final List<Booking> promised;
    private final Calendar calendar;
    private final Hours hours;
    private final FutureLimits limits;

    StartSearch(Contender contender, List<Promise> promises, Calendar calendar, Hours hours, FutureLimits limits) {
        this.contender = contender;
        this.promises = promises;
        this.promised = Promise.bookings(promises);
        this.calendar = calendar;
        this.hours = hours;
        this.limits = limits;
    }

    /** Whether it could start once all running jobs have ended, on the vnodes that are in service. */
    boolean isEverPossible() {
        return lowerBound(Span.END_OF_TIME).isPresent();
    }

    /** Its earliest start before the given time, if only running jobs were in its way. */
    private Optional<Instant> lowerBound(Instant limit) {
        boolean fitsIdleCluster = limits.everAllow(contender)
                && calendar.placer()
                        .pick(
                                contender.queue(),
                                contender.request(),
                                calendar.placer().capacity())
                        .isPresent();
        return fitsIdleCluster ? firstIn(new Span(calendar.now(), limit), this::fitsUnbooked) : Optional.empty();
    }

    /** Its earliest start, if that is before the given time. */
    Optional<Instant> earliestBefore(Instant limit) {
        Instant time = lowerBound(limit).orElse(limit);
        NavigableSet<Instant> cuts = time.isBefore(limit) ? cutsAfter(time) : new TreeSet<>();
        for (int stretch = 0; stretch < 2 * MOST_STRETCHES && time.isBefore(limit); stretch++) {
            if (stretch == MOST_STRETCHES && cuts.higher(time) != null) {
                time = cuts.last();
            }
            Span chance = hours.nextChance(contender.queue(), time, contender.length())
                    .orElse(null);
            if (chance == null || !chance.from().isBefore(limit)) {
                break;
            }
            time = Collections.min(
                    List.of(chance.to(), limit, Objects.requireNonNullElse(cuts.higher(chance.from()), limit)));
            Optional<Instant> found = firstIn(
                    new Span(chance.from(), time), start -> picksAt(start).isPresent());
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    Optional<List<Pick>> picksAt(Instant start) {
        return calendar.fitJob(contender.queue(), contender.request(), contender.from(start), promised)
                .filter(picks -> limits.allow(contender, start, promises));
    }

    Optional<List<Pick>> picksWithin(Promise earlier, Instant start) {
        return calendar.fitWithin(
                earlier.booking(), contender.queue(), contender.request(), contender.from(start), promised);
    }

    /** Whether an earlier estimate is still good, on its own vnodes. */
    boolean confirms(Promise earlier) {
        Instant start = earlier.start();
        return start.isAfter(calendar.now())
                && hours.check(contender.queue(), start, contender.length()).isEmpty()
                && picksWithin(earlier, start).isPresent()
                && limits.allow(contender, start, promises);
    }

    private boolean fitsUnbooked(Instant start) {
        return calendar.fitsUnbooked(contender.queue(), contender.request(), start)
                && limits.allow(contender, start, List.of());
    }

    /** The starts at which a booking comes into the request's way, or leaves it. */
    private NavigableSet<Instant> cutsAfter(Instant time) {
        NavigableSet<Instant> cuts = new TreeSet<>();
        Stream.concat(calendar.bookings().overlapping(new Span(time, Span.END_OF_TIME)).stream(), promised.stream())
                .map(Booking::span)
                .forEach(span -> {
                    cuts.add(span.from().minus(contender.length()).plusMillis(1));
                    cuts.add(span.to());
                });
        return cuts;
    }

    /** Tries the start of the stretch and the ends of jobs in it, in growing strides, since near times cost least. */
    private Optional<Instant> firstIn(Span stretch, Predicate<Instant> fits) {
        if (fits.test(stretch.from())) {
            return Optional.of(stretch.from());
        }
        Instant tried = stretch.from();
        for (int stride = 1; ; stride *= 2) {
            List<Instant> ends = Stream.iterate(calendar.nextEnd(tried), stretch::contains, calendar::nextEnd)
                    .limit(stride)
                    .toList();
            if (ends.isEmpty()) {
                return Optional.empty();
            }
            tried = ends.get(ends.size() - 1);
            if (fits.test(tried)) {
                return Optional.of(firstOf(ends, fits));
            }
        }
    }

    /** Halves a list of times whose last one fits. */
    private static Instant firstOf(List<Instant> ends, Predicate<Instant> fits) {
        int low = 0;
        int high = ends.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (fits.test(ends.get(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return ends.get(high);
    }
}
