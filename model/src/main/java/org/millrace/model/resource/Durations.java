package org.millrace.model.resource;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lengths of time in whole seconds: {@code 90}, {@code 1:30}, {@code 1-12:00:00}, {@code 1h30m}. */
public final class Durations {
    private static final String PART = "(\\d{1,10})";
    private static final Pattern CLOCK =
            Pattern.compile("(?:(?:(?:" + PART + "[-:])?" + PART + ":)?" + PART + ":)?" + PART + "(?:\\.\\d*)?");
    private static final Pattern LETTERS =
            Pattern.compile("(?i)(?=.)(?:" + PART + "d)?(?:" + PART + "h)?(?:" + PART + "m)?(?:" + PART + "s)?");
    private static final List<Long> PART_SECONDS = List.of(86_400L, 3_600L, 60L, 1L);
    /** From here on, the hours would not be read back. */
    private static final long TOO_LONG = 10_000_000_000L * 3_600;

    private Durations() {}

    public static Optional<Long> parse(String text) {
        return Stream.of(CLOCK, LETTERS)
                .map(form -> form.matcher(text))
                .filter(Matcher::matches)
                .findFirst()
                .map(Durations::seconds)
                .filter(seconds -> seconds < TOO_LONG);
    }

    private static long seconds(Matcher parts) {
        long seconds = 0;
        for (int i = 0; i < PART_SECONDS.size(); i++) {
            String part = parts.group(i + 1);
            seconds += part == null ? 0 : Long.parseLong(part) * PART_SECONDS.get(i);
        }
        return seconds;
    }

    /** {@code HH:MM:SS}, with as many hours as it takes. */
    public static String format(long seconds) {
        return twoDigits(seconds / 3600) + ":" + twoDigits(seconds / 60 % 60) + ":" + twoDigits(seconds % 60);
    }

    private static String twoDigits(long number) {
        return number < 10 ? "0" + number : Long.toString(number);
    }
}
