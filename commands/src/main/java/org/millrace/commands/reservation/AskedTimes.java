package org.millrace.commands.reservation;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.calendar.Recurrence;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.reservation.Occurrence;

/**
 * The start, end and length that a request gives, any of which may be missing.
 *
 * @param start in seconds since 1970, like the end
 */
record AskedTimes(
        @Nullable Long start, @Nullable Long end, @Nullable Long length) {
    /** Enough for every day of three years, and few enough to confirm in one step. */
    static final int MOST_OCCURRENCES = 1200;

    private static final long YEAR_10000 = 253_402_300_800L;

    /** A start that is typed without seconds may lie this far back. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    /** The longest that an occurrence may be at each frequency. */
    private static final Map<ChronoUnit, Bound> BOUNDS = Map.of(
            ChronoUnit.SECONDS, new Bound(Duration.ofSeconds(1), PbsError.RRULE_SECONDLY),
            ChronoUnit.MINUTES, new Bound(Duration.ofMinutes(1), PbsError.RRULE_MINUTELY),
            ChronoUnit.HOURS, new Bound(Duration.ofHours(1), PbsError.RRULE_HOURLY),
            ChronoUnit.DAYS, new Bound(Duration.ofDays(1), PbsError.RRULE_DAILY),
            ChronoUnit.WEEKS, new Bound(Duration.ofDays(7), PbsError.RRULE_WEEKLY),
            ChronoUnit.MONTHS, new Bound(Duration.ofDays(30), PbsError.RRULE_MONTHLY),
            ChronoUnit.YEARS, new Bound(Duration.ofDays(365), PbsError.RRULE_YEARLY));

    private record Bound(Duration longest, PbsError error) {}

    boolean isEmpty() {
        return start == null && end == null && length == null;
    }

    /** For a new reservation, which gives two of the three, or all three in agreement. */
    Occurrence first(Instant now) {
        Occurrence first = resolve();
        requireAhead(first.start(), now);
        requireUnended(first, now);
        return first;
    }

    /** With one of the three alone, a new length moves the end, and a new start or end leaves the other. */
    Occurrence appliedTo(Occurrence old, Instant now) {
        long given = Stream.of(start, end, length).filter(Objects::nonNull).count();
        AskedTimes whole = this;
        if (given == 1) {
            whole = start == null
                    ? new AskedTimes(old.start().getEpochSecond(), end, length)
                    : new AskedTimes(start, old.end().getEpochSecond(), null);
        }
        Occurrence changed = whole.resolve();
        if (!changed.start().equals(old.start())) {
            requireAhead(changed.start(), now);
        }
        requireUnended(changed, now);
        return changed;
    }

    private Occurrence resolve() {
        if (Stream.of(start, end, length).anyMatch(value -> value != null && (value < 0 || value >= YEAR_10000))) {
            throw bad("a reservation lies between the years 1970 and 9999");
        }
        if (start != null && end != null) {
            if (length != null && length != end - start) {
                throw bad("the start, the end and the duration disagree; give two of them");
            }
            return between(start, end);
        }
        if (length != null && start != null) {
            return between(start, start + length);
        }
        if (length != null && end != null) {
            return between(end - length, end);
        }
        throw bad("give two of the start (-R), the end (-E) and the duration (-D)");
    }

    private static Occurrence between(long from, long to) {
        if (to <= from || to >= YEAR_10000) {
            throw bad("the end must come after the start, and before the year 10000");
        }
        return new Occurrence(Instant.ofEpochSecond(from), Instant.ofEpochSecond(to));
    }

    private static void requireAhead(Instant start, Instant now) {
        if (start.plus(GRACE).isBefore(now)) {
            throw bad("the start has passed");
        }
    }

    private static void requireUnended(Occurrence occurrence, Instant now) {
        if (!occurrence.end().isAfter(now)) {
            throw bad("the end has passed");
        }
    }

    /** Every occurrence of a standing reservation. They start at the same time on the zone's wall clock. */
    static List<Occurrence> repeat(Occurrence first, String rule, String zone) {
        Recurrence recurrence = recurrence(rule, first.start(), zone(zone));
        if (!recurrence.isFinite()) {
            throw PbsError.RRULE_ENDLESS.exception().advising("add COUNT=N or UNTIL=YYYYMMDD to the rule");
        }
        Bound bound = Objects.requireNonNull(BOUNDS.get(recurrence.frequency()));
        if (first.seconds() > bound.longest().toSeconds()) {
            throw bound.error().exception();
        }
        List<Instant> starts = recurrence.occurrences(first.start(), MOST_OCCURRENCES + 1);
        if (starts.isEmpty() || starts.size() > MOST_OCCURRENCES) {
            throw bad("the rule must give from 1 to " + MOST_OCCURRENCES + " occurrences, and gives "
                    + (starts.isEmpty() ? "none" : "more"));
        }
        List<Occurrence> all = new ArrayList<>();
        for (int index = 0; index < starts.size(); index++) {
            Instant end = starts.get(index).plusSeconds(first.seconds());
            boolean runsIntoNext = index + 1 < starts.size() && end.isAfter(starts.get(index + 1));
            // A day on which the clocks go forward is short, so an occurrence that fills it is cut.
            if (runsIntoNext && !isShortDay(starts.get(index), starts.get(index + 1), first.seconds(), zone(zone))) {
                throw bad("an occurrence would last into the next one");
            }
            all.add(new Occurrence(starts.get(index), runsIntoNext ? starts.get(index + 1) : end));
        }
        return all;
    }

    private static boolean isShortDay(Instant start, Instant next, long seconds, ZoneId zone) {
        return Duration.between(LocalDateTime.ofInstant(start, zone), LocalDateTime.ofInstant(next, zone))
                        .toSeconds()
                >= seconds;
    }

    private static Recurrence recurrence(String rule, Instant start, ZoneId zone) {
        try {
            return Recurrence.of(rule, LocalDateTime.ofInstant(start, zone), zone);
        } catch (PbsException malformed) {
            throw PbsError.RRULE_SYNTAX.exception().advising(malformed.advice());
        }
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw PbsError.BAD_TIME_ZONE
                    .exception()
                    .advising("name an IANA time zone, such as Europe/Paris, not " + Allowed.quoted(name));
        }
    }

    private static PbsException bad(String advice) {
        return PbsError.BAD_TIMES.exception().advising(advice);
    }
}
