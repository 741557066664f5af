package org.millrace.model.calendar;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The times of day that a rule picks, as seconds since midnight, in order. */
final class RuleTimes {
    static final int[] NONE = {};

    private final int unitSeconds;
    private final int interval;
    private final long firstUnit;

    /** By the remainder that the number of their hour, minute or second in the day leaves of the interval. */
    private final Map<Integer, int[]> byPhase = new HashMap<>();

    RuleTimes(Rule rule, LocalDateTime start) {
        boolean withinDays = rule.unit().isTimeBased();
        unitSeconds = withinDays ? (int) rule.unit().getDuration().toSeconds() : WallClock.DAY;
        interval = withinDays ? rule.interval() : 1;
        firstUnit = Math.floorDiv(WallClock.reading(start), unitSeconds);

        List<Integer> times = new ArrayList<>();
        List<Integer> minutes = picked(rule.numbers("BYMINUTE"), 60, 60, start.getMinute());
        List<Integer> seconds = picked(rule.numbers("BYSECOND"), 1, 60, start.getSecond());
        for (int hour : picked(rule.numbers("BYHOUR"), 3600, 24, start.getHour())) {
            minutes.forEach(minute -> seconds.forEach(second -> times.add(hour * 3600 + minute * 60 + second)));
        }
        List<Integer> kept = withinDays && rule.has("BYSETPOS") ? atPositions(times, rule.numbers("BYSETPOS")) : times;
        kept.stream()
                .collect(Collectors.groupingBy(time -> time / unitSeconds % interval))
                .forEach((phase, inPhase) -> byPhase.put(
                        phase, inPhase.stream().mapToInt(Integer::intValue).toArray()));
    }

    int[] on(long epochDay) {
        int phase = Math.floorMod(firstUnit - epochDay * (WallClock.DAY / unitSeconds), interval);
        return byPhase.getOrDefault(phase, NONE);
    }

    /** The indexes, in order, that BYSETPOS names in a set of this size. */
    static int[] indexes(List<Integer> positions, int size) {
        return positions.stream()
                .mapToInt(position -> position > 0 ? position - 1 : size + position)
                .filter(index -> index >= 0 && index < size)
                .distinct()
                .sorted()
                .toArray();
    }

    /** A field that is not named runs through all its values if the rule steps by it, else stays as in the start. */
    private List<Integer> picked(List<Integer> named, int fieldSeconds, int size, int atStart) {
        if (!named.isEmpty()) {
            return named.stream().filter(value -> value < size).toList();
        }
        return unitSeconds <= fieldSeconds ? IntStream.range(0, size).boxed().toList() : List.of(atStart);
    }

    /** Every hour, minute or second that has times has as many as the first. */
    private List<Integer> atPositions(List<Integer> times, List<Integer> positions) {
        int each = (int) times.stream()
                .takeWhile(time -> time / unitSeconds == times.get(0) / unitSeconds)
                .count();
        int[] indexes = indexes(positions, each);
        List<Integer> kept = new ArrayList<>();
        for (int first = 0; first < times.size(); first += each) {
            for (int index : indexes) {
                kept.add(times.get(first + index));
            }
        }
        return kept;
    }
}
