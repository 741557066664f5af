package org.millrace.model.calendar;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A moment as people type it. */
public final class TypedTime {
    public static final String FORMS = "2030-01-31, 2030-01-31T12:00, or how long ago: 90s, 10m, \"2h ago\", 7d";

    private static final Pattern AMOUNT = Pattern.compile(
            "(\\d{1,6}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?");
    private static final Pattern AGO = Pattern.compile("(?:" + AMOUNT + "){1,5}(?:ago)?");
    private static final Map<Character, ChronoUnit> UNITS = Map.of(
            's',
            ChronoUnit.SECONDS,
            'm',
            ChronoUnit.MINUTES,
            'h',
            ChronoUnit.HOURS,
            'd',
            ChronoUnit.DAYS,
            'w',
            ChronoUnit.WEEKS);

    private TypedTime() {}

    /** ISO 8601, in this zone unless it names one, or a length of time before now. */
    public static Optional<Instant> parse(String text, Instant now, ZoneId zone) {
        return ago(text, now).or(() -> iso(text.strip().replace(' ', 'T'), zone));
    }

    /** Such as {@code 90s}, {@code 1h30m ago} or {@code 2 days ago}. */
    public static Optional<Instant> ago(String text, Instant now) {
        if (!AGO.matcher(text.strip()).matches()) {
            return Optional.empty();
        }
        return Optional.of(
                now.minus(AMOUNT.matcher(text).results().map(TypedTime::length).reduce(Duration.ZERO, Duration::plus)));
    }

    private static Duration length(MatchResult amount) {
        ChronoUnit unit = requireNonNull(UNITS.get(amount.group(2).charAt(0)));
        return unit.getDuration().multipliedBy(Long.parseLong(amount.group(1)));
    }

    private static Optional<Instant> iso(String text, ZoneId zone) {
        // A signed year may be too far off to count in milliseconds.
        if (!text.matches("\\d{4}-.*")) {
            return Optional.empty();
        }
        try {
            if (!text.contains("T")) {
                return Optional.of(LocalDate.parse(text).atStartOfDay(zone).toInstant());
            }
            var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
            return Optional.of(
                    time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : Instant.from(time));
        } catch (DateTimeException malformed) {
            return Optional.empty();
        }
    }
}
