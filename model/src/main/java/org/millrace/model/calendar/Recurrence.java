package org.millrace.model.calendar;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Something that repeats by an RFC 5545 rule, at the same time on the wall clock whatever daylight saving does. The
 * start is itself an occurrence only if the rule picks it. Work is bounded by what is asked, however old the start and
 * however rare or frequent the occurrences. It remembers what it has worked out, so it is for one thread.
 */
public final class Recurrence {
    private static final String ONCE = "FREQ=DAILY;COUNT=1";

    private final Rule rule;
    private final WallClock clock;
    private final Occurrences occurrences;

    private Recurrence(Rule rule, LocalDateTime start, ZoneId zone) {
        this.rule = rule;
        clock = new WallClock(zone);
        occurrences = new Occurrences(rule, start, clock);
    }

    /** Refuses a bad rule, with the position of the fault. {@code RRULE:} before it is optional. */
    public static Recurrence of(String rule, LocalDateTime start, ZoneId zone) {
        return new Recurrence(new Rule(rule), start, zone);
    }

    public static Recurrence once(LocalDateTime start, ZoneId zone) {
        return of(ONCE, start, zone);
    }

    /** What FREQ steps by. */
    public ChronoUnit frequency() {
        return rule.unit();
    }

    /** Whether it has COUNT or UNTIL. */
    public boolean isFinite() {
        return rule.has("COUNT") || rule.has("UNTIL");
    }

    /**
     * The first occurrences at or after a time, in order. One that the clock jumps over comes as much later as the jump
     * is long, and one in a repeated hour comes only the first time.
     */
    public List<Instant> occurrences(Instant from, int most) {
        List<Instant> found = new ArrayList<>();
        OptionalLong next = occurrences.firstBetween(clock.readingAt(from) - 3600, WallClock.END);
        Instant earliest = from;
        while (next.isPresent() && found.size() < most) {
            Instant time =
                    WallClock.timeOf(next.getAsLong()).atZone(clock.zone()).toInstant();
            if (!time.isBefore(earliest)) {
                found.add(time);
                earliest = time.plusSeconds(1);
            }
            next = occurrences.firstBetween(next.getAsLong() + 1, WallClock.END);
        }
        return found;
    }

    /** When it is less than this long, by the wall clock, since an occurrence. */
    Forecast lasting(long seconds, Instant from, Instant until) {
        List<Span> spans = new ArrayList<>();
        long reading = clock.readingAt(from);
        long end = clock.readingAt(until);
        while (seconds > 0 && reading <= end) {
            if (spans.size() == Forecast.MOST_SPANS) {
                return Forecast.of(spans, clock.reaches(reading));
            }
            OptionalLong latest = occurrences.lastBetween(reading - seconds + 1, reading);
            OptionalLong opening = latest.isPresent() ? latest : occurrences.firstBetween(reading, end);
            if (opening.isEmpty()) {
                break;
            }
            reading = opening.getAsLong() + seconds;
            spans.add(new Span(Forecast.later(from, clock.reaches(opening.getAsLong())), clock.reaches(reading)));
        }
        return Forecast.of(spans, until);
    }
}
