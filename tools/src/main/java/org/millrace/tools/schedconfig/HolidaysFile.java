package org.millrace.tools.schedconfig;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The prime time in a {@code holidays} file. As in OpenPBS, it is always prime unless the file has a year. */
final class HolidaysFile {
    private static final int DAY = 24 * 60;
    private static final List<Minutes> ALL_DAY = List.of(new Minutes(0, DAY));
    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3]):?([0-5]\\d)");

    private record Minutes(int from, int to) {}

    private final Map<DayOfWeek, List<Minutes>> prime = new EnumMap<>(DayOfWeek.class);
    private final SortedSet<Integer> holidays = new TreeSet<>();
    private boolean hasYear;

    HolidaysFile(List<Line> lines, Consumer<String> warn) {
        lines.forEach(this::read);
        if (!hasYear && !(prime.isEmpty() && holidays.isEmpty())) {
            warn.accept(lines.get(0).file() + " has no YEAR, so it is always prime time, as in OpenPBS");
            prime.clear();
            holidays.clear();
        }
    }

    boolean isInForce() {
        return hasYear;
    }

    /** One for each set of days with the same hours. */
    List<Opening> primeTime() {
        Map<Minutes, StringJoiner> days = new LinkedHashMap<>();
        for (DayOfWeek day : DayOfWeek.values()) {
            for (Minutes minutes : prime.getOrDefault(day, ALL_DAY)) {
                days.computeIfAbsent(minutes, first -> new StringJoiner(","))
                        .add(day.name().substring(0, 2));
            }
        }
        return days.entrySet().stream()
                .map(entry -> new Opening(
                        LocalDate.EPOCH
                                .atStartOfDay()
                                .plusMinutes(entry.getKey().from()),
                        Duration.ofMinutes(entry.getKey().to() - entry.getKey().from()),
                        Optional.of("FREQ=WEEKLY;BYDAY=" + entry.getValue())))
                .toList();
    }

    Optional<Opening> holidays() {
        return Optional.of(holidays.stream().map(Object::toString).collect(Collectors.joining(",")))
                .filter(days -> !days.isEmpty())
                .map(days -> Opening.wholeDays("FREQ=YEARLY;BYYEARDAY=" + days));
    }

    private void read(Line line) {
        List<String> words = line.words();
        String first = words.get(0).toUpperCase(Locale.ROOT);
        List<DayOfWeek> days = Arrays.stream(DayOfWeek.values())
                .filter(day -> day.name().equals(first) || (first.equals("WEEKDAY") && day.getValue() <= 5))
                .toList();
        if (!days.isEmpty()) {
            List<Minutes> minutes = primeMinutes(line, words);
            days.forEach(day -> prime.put(day, minutes));
        } else if (first.equals("YEAR") && words.size() > 1 && words.get(1).matches("\\d{1,4}")) {
            hasYear = Integer.parseInt(words.get(1)) != 0;
        } else if (first.matches("\\d{1,3}") && Integer.parseInt(first) >= 1 && Integer.parseInt(first) <= 366) {
            holidays.add(Integer.parseInt(first));
        } else if (!first.equals("HOLIDAYFILE_VERSION1")) {
            throw line.fault("expected YEAR and a year, a day of the week, or a day of the year from 1 to 366");
        }
    }

    private static List<Minutes> primeMinutes(Line line, List<String> words) {
        String times = String.join(" ", words.subList(1, words.size())).toLowerCase(Locale.ROOT);
        String time = "(all|none|" + TIME.pattern() + ")";
        if (!times.matches(time + " " + time)) {
            throw line.fault("write when prime and non-prime time start, each as HHMM, all or none");
        }
        if (times.startsWith("all") || (times.endsWith("none") && !times.startsWith("none"))) {
            return ALL_DAY;
        }
        if (times.startsWith("none") || times.endsWith("all")) {
            return List.of();
        }
        List<Integer> starts = TIME.matcher(times)
                .results()
                .map(found -> Integer.parseInt(found.group(1)) * 60 + Integer.parseInt(found.group(2)))
                .toList();
        int from = starts.get(0);
        int to = starts.get(1);
        return (from <= to ? Stream.of(new Minutes(from, to)) : Stream.of(new Minutes(0, to), new Minutes(from, DAY)))
                .filter(minutes -> minutes.from() < minutes.to())
                .toList();
    }
}
