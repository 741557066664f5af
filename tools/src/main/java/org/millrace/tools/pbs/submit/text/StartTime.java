package org.millrace.tools.pbs.submit.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code [[[[CC]YY]MM]DD]hhmm[.SS]}. What is left out is filled in so that the time lies ahead. */
public final class StartTime {
    private static final Pattern FORM = Pattern.compile(
            "(?:(?:(?<year>\\d{4}|\\d\\d)?(?<month>\\d\\d))?(?<day>\\d\\d))?(?<hour>\\d\\d)(?<minute>\\d\\d)(?:\\.(?<second>\\d\\d))?");
    /** POSIX reads two-digit years from here up as 19xx. */
    private static final int FIRST_OLD_YEAR = 69;
    /** Enough to reach the next 29 February. */
    private static final int MOST_TRIES = 9;

    private StartTime() {}

    public static Optional<Instant> parse(String text, ZonedDateTime now) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        for (int ahead = 0; ahead < MOST_TRIES; ahead++) {
            Optional<Instant> time = candidate(parts, now, ahead)
                    .filter(found -> parts.group("year") != null || !isPast(found, parts, now));
            if (time.isPresent()) {
                return time;
            }
        }
        return Optional.empty();
    }

    /** The current minute is not past, or {@code -a $(date +%H%M)} would wait for a day. */
    private static boolean isPast(Instant time, Matcher parts, ZonedDateTime now) {
        ChronoUnit precision = parts.group("second") == null ? ChronoUnit.MINUTES : ChronoUnit.SECONDS;
        return time.isBefore(now.truncatedTo(precision).toInstant());
    }

    private static Optional<Instant> candidate(Matcher parts, ZonedDateTime now, int ahead) {
        try {
            LocalTime time = LocalTime.of(number(parts, "hour"), number(parts, "minute"), number(parts, "second"));
            return Optional.of(date(parts, now.toLocalDate(), ahead)
                    .atTime(time)
                    .atZone(now.getZone())
                    .toInstant());
        } catch (DateTimeException noSuchDate) {
            return Optional.empty();
        }
    }

    private static LocalDate date(Matcher parts, LocalDate today, int ahead) {
        if (parts.group("day") == null) {
            return today.plusDays(ahead);
        }
        if (parts.group("month") == null) {
            return YearMonth.from(today).plusMonths(ahead).atDay(number(parts, "day"));
        }
        int year = parts.group("year") == null ? today.getYear() + ahead : year(parts.group("year"));
        return LocalDate.of(year, number(parts, "month"), number(parts, "day"));
    }

    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        return digits.length() > 2 ? year : year + (year < FIRST_OLD_YEAR ? 2000 : 1900);
    }

    private static int number(Matcher parts, String name) {
        String digits = parts.group(name);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
