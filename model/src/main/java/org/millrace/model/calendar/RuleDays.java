package org.millrace.model.calendar;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;

/**
 * The days that a rule's BY parts pick, whatever its interval. ical4j walks from a rule's start one period at a time,
 * which takes minutes for a rule in seconds since 1970. So it is only ever asked about the days of one year.
 */
final class RuleDays {
    private final Rule rule;
    private final List<Recur<LocalDate>> filters = new ArrayList<>();
    private final Map<Integer, BitSet> years = new HashMap<>();

    /** Each part becomes a yearly rule of its own, and a day must be in them all. */
    RuleDays(Rule rule, LocalDate start) {
        this.rule = rule;
        ChronoUnit unit = rule.unit();
        boolean namesDays = Stream.of("BYDAY", "BYMONTHDAY", "BYYEARDAY").anyMatch(rule::has);
        boolean weekly = unit == ChronoUnit.WEEKS || rule.has("BYWEEKNO");
        boolean countsInMonth = unit == ChronoUnit.MONTHS || rule.has("BYMONTH");

        add(countsInMonth ? "FREQ=MONTHLY;BYDAY=" : "FREQ=YEARLY;BYDAY=", rule.values("BYDAY"));
        add("FREQ=MONTHLY;BYMONTHDAY=", rule.numbers("BYMONTHDAY"));
        add("FREQ=YEARLY;BYYEARDAY=", rule.numbers("BYYEARDAY"));
        add("FREQ=DAILY;BYMONTH=", rule.numbers("BYMONTH"));
        if (!namesDays && weekly) {
            add("FREQ=YEARLY;BYDAY=", List.of(start.getDayOfWeek().name().substring(0, 2)));
        } else if (!namesDays && (unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS)) {
            add("FREQ=MONTHLY;BYMONTHDAY=", List.of(start.getDayOfMonth()));
            if (!countsInMonth) {
                add("FREQ=DAILY;BYMONTH=", List.of(start.getMonthValue()));
            }
        }
    }

    boolean contains(LocalDate day) {
        return years.computeIfAbsent(day.getYear(), this::daysOf).get(day.getDayOfYear());
    }

    private void add(String beginning, List<?> values) {
        if (!values.isEmpty()) {
            filters.add(
                    new Recur<>(values.stream().map(Object::toString).collect(Collectors.joining(",", beginning, ""))));
        }
    }

    private BitSet daysOf(int year) {
        LocalDate first = LocalDate.of(year, 1, 1);
        BitSet days = inNamedWeeks(first);
        for (Recur<LocalDate> filter : filters) {
            BitSet picked = new BitSet();
            filter.getDates(first, first, LocalDate.of(year, 12, 31)).forEach(day -> picked.set(day.getDayOfYear()));
            days.and(picked);
        }
        return days;
    }

    private BitSet inNamedWeeks(LocalDate first) {
        List<Integer> weeks = rule.numbers("BYWEEKNO");
        TemporalField weekOfYear = WeekFields.of(rule.weekStart(), 4).weekOfWeekBasedYear();
        BitSet days = new BitSet();
        first.datesUntil(first.plusYears(1))
                .filter(day -> weeks.isEmpty()
                        || weeks.contains(day.get(weekOfYear))
                        || weeks.contains(day.get(weekOfYear)
                                - (int) day.range(weekOfYear).getMaximum()
                                - 1))
                .forEach(day -> days.set(day.getDayOfYear()));
        return days;
    }
}
