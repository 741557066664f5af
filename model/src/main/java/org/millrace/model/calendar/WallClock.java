package org.millrace.model.calendar;

import static java.time.ZoneOffset.UTC;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.millrace.model.error.Spelling;

/** A time zone's clock. Its readings are seconds since it read the start of 1970, with 86,400 in every day. */
public record WallClock(ZoneId zone) {
    static final int DAY = 86_400;
    static final int FIRST_YEAR = 1900;
    static final int LAST_YEAR = 2199;

    /** No rule is followed further, which bounds every search. */
    static final long END = reading(LocalDate.of(LAST_YEAR + 1, 1, 1).atStartOfDay());

    private static final DateTimeFormatter FORMAT =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    /** Refuses a name that is not in the time zone database, and suggests the nearest that is. */
    public static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            Set<String> names = new TreeSet<>(ZoneId.getAvailableZoneIds());
            int known = names.stream()
                    .mapToInt(other -> Arrays.mismatch(other.toCharArray(), name.toCharArray()))
                    .max()
                    .orElse(0);
            String nearest = Spelling.suggestion(name, names);
            throw Faults.at(
                    "timezone",
                    name,
                    known,
                    "no such time zone; " + (nearest.isEmpty() ? "write an IANA name such as Europe/Paris" : nearest));
        }
    }

    /** Reads {@code YYYYMMDDTHHMMSS}, the value of the named attribute. */
    public static LocalDateTime parse(String attribute, String text) {
        LocalDateTime time;
        try {
            time = LocalDateTime.parse(text, FORMAT);
        } catch (DateTimeParseException bad) {
            throw Faults.at(attribute, text, bad.getErrorIndex(), "write a real date and time such as 20300131T180000");
        }
        if (time.getYear() < FIRST_YEAR || time.getYear() > LAST_YEAR) {
            throw Faults.at(attribute, text, 0, "the year is from " + FIRST_YEAR + " to " + LAST_YEAR);
        }
        return time;
    }

    public static String format(LocalDateTime time) {
        return FORMAT.format(time);
    }

    static long reading(LocalDateTime time) {
        return time.toEpochSecond(UTC);
    }

    static LocalDateTime timeOf(long reading) {
        return LocalDateTime.ofEpochSecond(reading, 0, UTC);
    }

    /** The highest reading so far, which stands still while an hour is repeated. */
    long readingAt(Instant time) {
        LocalDateTime shown = LocalDateTime.ofInstant(time, zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(shown);
        boolean repeated = change != null && !time.isBefore(change.getInstant());
        return repeated ? reading(change.getDateTimeBefore()) - 1 : reading(shown);
    }

    /** When the clock first reaches a reading, or jumps over it. */
    Instant reaches(long reading) {
        LocalDateTime shown = timeOf(reading);
        ZoneOffsetTransition change = zone.getRules().getTransition(shown);
        return change != null && change.isGap()
                ? change.getInstant()
                : shown.atZone(zone).toInstant();
    }
}
