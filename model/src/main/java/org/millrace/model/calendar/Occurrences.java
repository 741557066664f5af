package org.millrace.model.calendar;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Finds a rule's occurrences, as readings of a wall clock, a day at a time from wherever it is asked. */
final class Occurrences {
    private final Rule rule;
    private final ChronoUnit period;
    private final LocalDate firstPeriod;
    private final List<Integer> positions;
    private final RuleDays days;
    private final RuleTimes times;
    private final long first;
    private final long last;
    private final Map<LocalDate, List<Long>> positionedByPeriod = new HashMap<>();

    Occurrences(Rule rule, LocalDateTime start, WallClock clock) {
        this.rule = rule;
        period = rule.unit().isDateBased() ? rule.unit() : ChronoUnit.DAYS;
        firstPeriod = periodOf(start.toLocalDate());
        positions = rule.unit().isDateBased() ? rule.numbers("BYSETPOS") : List.of();
        days = new RuleDays(rule, start.toLocalDate());
        times = new RuleTimes(rule, start);
        first = WallClock.reading(start);
        last = rule.has("COUNT") ? numbered(rule.numbers("COUNT").get(0)) : rule.until(clock);
    }

    /** Both ends are included. */
    OptionalLong firstBetween(long from, long to) {
        long low = Math.max(from, first);
        long high = Math.min(to, last);
        for (long day = dayOf(low); day <= dayOf(high); day++) {
            int[] onDay = on(day);
            int index = countBelow(onDay, low - day * WallClock.DAY);
            if (index < onDay.length) {
                long found = day * WallClock.DAY + onDay[index];
                return found <= high ? OptionalLong.of(found) : OptionalLong.empty();
            }
        }
        return OptionalLong.empty();
    }

    /** Both ends are included. */
    OptionalLong lastBetween(long from, long to) {
        long low = Math.max(from, first);
        long high = Math.min(to, last);
        for (long day = dayOf(high); day >= dayOf(low); day--) {
            int[] onDay = on(day);
            int index = countBelow(onDay, high + 1 - day * WallClock.DAY) - 1;
            if (index >= 0) {
                long found = day * WallClock.DAY + onDay[index];
                return found >= low ? OptionalLong.of(found) : OptionalLong.empty();
            }
        }
        return OptionalLong.empty();
    }

    private long numbered(int count) {
        long left = count;
        for (long day = dayOf(first); day < dayOf(WallClock.END); day++) {
            int[] onDay = on(day);
            int skipped = countBelow(onDay, first - day * WallClock.DAY);
            if (left <= onDay.length - skipped) {
                return day * WallClock.DAY + onDay[skipped + (int) left - 1];
            }
            left -= onDay.length - skipped;
        }
        return WallClock.END;
    }

    private int[] on(long epochDay) {
        LocalDate day = LocalDate.ofEpochDay(epochDay);
        LocalDate ownPeriod = periodOf(day);
        boolean skipped = rule.unit().isDateBased() && period.between(firstPeriod, ownPeriod) % rule.interval() != 0;
        if (skipped || !days.contains(day)) {
            return RuleTimes.NONE;
        }
        if (positions.isEmpty()) {
            return times.on(epochDay);
        }
        if (!positionedByPeriod.containsKey(ownPeriod)) {
            positionedByPeriod.clear();
        }
        return positionedByPeriod.computeIfAbsent(ownPeriod, this::positioned).stream()
                .filter(reading -> dayOf(reading) == epochDay)
                .mapToInt(reading -> Math.floorMod(reading, WallClock.DAY))
                .toArray();
    }

    /** What BYSETPOS picks from all the times on all the days of one period. */
    private List<Long> positioned(LocalDate periodStart) {
        List<LocalDate> picked = periodStart
                .datesUntil(periodStart.plus(1, period))
                .filter(days::contains)
                .toList();
        int[] daily = times.on(periodStart.toEpochDay());
        return Arrays.stream(RuleTimes.indexes(positions, picked.size() * daily.length))
                .mapToObj(index ->
                        picked.get(index / daily.length).toEpochDay() * WallClock.DAY + daily[index % daily.length])
                .toList();
    }

    private LocalDate periodOf(LocalDate day) {
        return switch (period) {
            case YEARS -> day.withDayOfYear(1);
            case MONTHS -> day.withDayOfMonth(1);
            case WEEKS -> day.with(TemporalAdjusters.previousOrSame(rule.weekStart()));
            default -> day;
        };
    }

    private static long dayOf(long reading) {
        return Math.floorDiv(reading, WallClock.DAY);
    }

    private static int countBelow(int[] times, long limit) {
        int found = Arrays.binarySearch(times, (int) Math.max(0, Math.min(limit, WallClock.DAY)));
        return found >= 0 ? found : -found - 1;
    }
}
