package org.millrace.model.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;

/** The parts of an RFC 5545 recurrence rule. ical4j cannot say where a rule is wrong, so they are checked here. */
final class Rule {
    private static final String PREFIX = "RRULE:";
    private static final String WEEKDAY = "MO|TU|WE|TH|FR|SA|SU";
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "SECONDLY", ChronoUnit.SECONDS,
            "MINUTELY", ChronoUnit.MINUTES,
            "HOURLY", ChronoUnit.HOURS,
            "DAILY", ChronoUnit.DAYS,
            "WEEKLY", ChronoUnit.WEEKS,
            "MONTHLY", ChronoUnit.MONTHS,
            "YEARLY", ChronoUnit.YEARS);
    private static final SortedMap<String, Form> FORMS = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "FREQ",
                    new Form("SECONDLY, MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY", UNITS::containsKey)),
            Map.entry("UNTIL", new Form("YYYYMMDD or YYYYMMDDTHHMMSS, with Z for UTC", Rule::isTime)),
            Map.entry("COUNT", between(1, 999_999_999)),
            Map.entry("INTERVAL", between(1, 999_999_999)),
            Map.entry("WKST", new Form("a day from MO to SU", value -> value.matches(WEEKDAY))),
            Map.entry("BYSECOND", between(0, 60)),
            Map.entry("BYMINUTE", between(0, 59)),
            Map.entry("BYHOUR", between(0, 23)),
            Map.entry("BYDAY", new Form("days from MO to SU, such as FR, 1MO or -1SU", Rule::isDay)),
            Map.entry("BYMONTHDAY", fromEitherEnd(31)),
            Map.entry("BYYEARDAY", fromEitherEnd(366)),
            Map.entry("BYWEEKNO", fromEitherEnd(53)),
            Map.entry("BYMONTH", between(1, 12)),
            Map.entry("BYSETPOS", fromEitherEnd(366))));

    private final String text;
    private final SortedMap<String, Part> parts = new TreeMap<>();

    private record Form(String words, Predicate<String> test) {}

    private record Part(int index, List<String> values) {}

    /** Refuses a bad rule, with the position of the fault. */
    Rule(String text) {
        this.text = text;
        int index = text.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) ? PREFIX.length() : 0;
        while (index < text.length()) {
            int end = text.indexOf(';', index) < 0 ? text.length() : text.indexOf(';', index);
            read(index, text.substring(index, end).toUpperCase(Locale.ROOT));
            index = end + 1;
        }
        if (!has("FREQ")) {
            throw fault(text.length(), "a rule needs FREQ, as in FREQ=WEEKLY;BYDAY=SA,SU");
        }
        requireAgreement();
    }

    boolean has(String name) {
        return parts.containsKey(name);
    }

    /** Empty if the part is not given. */
    List<String> values(String name) {
        return Optional.ofNullable(parts.get(name)).map(Part::values).orElse(List.of());
    }

    List<Integer> numbers(String name) {
        return values(name).stream().map(Integer::valueOf).distinct().sorted().toList();
    }

    ChronoUnit unit() {
        return Objects.requireNonNull(UNITS.get(values("FREQ").get(0)));
    }

    int interval() {
        return has("INTERVAL") ? numbers("INTERVAL").get(0) : 1;
    }

    DayOfWeek weekStart() {
        return has("WKST") ? DayOfWeek.of(WEEKDAY.indexOf(values("WKST").get(0)) / 3 + 1) : DayOfWeek.MONDAY;
    }

    /** The last reading that UNTIL allows. A date stands for the whole of its day. */
    long until(WallClock clock) {
        if (!has("UNTIL")) {
            return WallClock.END;
        }
        String value = values("UNTIL").get(0);
        LocalDateTime time = timeOf(value);
        return Math.min(
                WallClock.END,
                value.endsWith("Z") ? clock.readingAt(time.toInstant(ZoneOffset.UTC)) : WallClock.reading(time));
    }

    private void read(int index, String part) {
        int equals = part.indexOf('=');
        String name = equals < 0 ? part : part.substring(0, equals);
        Form form = FORMS.get(name);
        if (form == null || equals < 0) {
            String nearest = form == null ? Spelling.suggestion(name, FORMS.keySet()) : "";
            throw fault(index, "expected a part such as FREQ=DAILY" + (nearest.isEmpty() ? "" : "; " + nearest));
        }
        String value = part.substring(equals + 1);
        List<String> values = name.startsWith("BY") ? List.of(value.split(",", -1)) : List.of(value);
        int position = index + equals + 1;
        for (String item : values) {
            if (!form.test().test(item)) {
                throw fault(position, name + " takes " + form.words());
            }
            position += item.length() + 1;
        }
        if (parts.put(name, new Part(index, values.stream().distinct().toList())) != null) {
            throw fault(index, name + " is given twice");
        }
    }

    private void requireAgreement() {
        ChronoUnit unit = unit();
        boolean counted = values("BYDAY").stream().anyMatch(day -> !day.matches(WEEKDAY));
        boolean monthsOrYears = unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS;
        long byParts =
                parts.keySet().stream().filter(name -> name.startsWith("BY")).count();
        refuse("UNTIL", has("COUNT"), "a rule has COUNT or UNTIL, not both");
        refuse("BYWEEKNO", unit != ChronoUnit.YEARS, "BYWEEKNO needs FREQ=YEARLY");
        refuse("BYMONTHDAY", unit == ChronoUnit.WEEKS, "BYMONTHDAY does not go with FREQ=WEEKLY");
        refuse(
                "BYYEARDAY",
                unit.isDateBased() && unit != ChronoUnit.YEARS,
                "BYYEARDAY does not go with FREQ=DAILY, WEEKLY or MONTHLY");
        refuse(
                "BYDAY",
                counted && (!monthsOrYears || has("BYWEEKNO")),
                "a numbered day needs FREQ=MONTHLY or YEARLY, and no BYWEEKNO");
        refuse("BYSETPOS", byParts == 1, "BYSETPOS picks from what another BY part gives");
    }

    private void refuse(String name, boolean clashes, String problem) {
        Part part = parts.get(name);
        if (part != null && clashes) {
            throw fault(part.index(), problem);
        }
    }

    private PbsException fault(int index, String problem) {
        return Faults.at("rrule", text, index, problem);
    }

    private static Form between(int least, int most) {
        return new Form(
                "a number from " + least + " to " + most,
                value -> value.matches("\\d{1,9}")
                        && Integer.parseInt(value) >= least
                        && Integer.parseInt(value) <= most);
    }

    private static Form fromEitherEnd(int most) {
        Predicate<String> unsigned = between(1, most).test();
        return new Form(
                "a number from 1 to " + most + ", or from -1 to -" + most,
                value -> unsigned.test(value.replaceFirst("^[+-]", "")));
    }

    private static boolean isDay(String value) {
        return value.matches("([+-]?(0?[1-9]|[1-4]\\d|5[0-3]))?(" + WEEKDAY + ")");
    }

    private static boolean isTime(String value) {
        try {
            return value.matches("\\d{8}(T\\d{6}Z?)?") && timeOf(value).getYear() > 0;
        } catch (DateTimeParseException unreal) {
            return false;
        }
    }

    private static LocalDateTime timeOf(String value) {
        LocalDate day = LocalDate.parse(value.substring(0, 8), DateTimeFormatter.BASIC_ISO_DATE);
        return value.length() == 8
                ? day.atTime(23, 59, 59)
                : day.atTime(
                        LocalTime.parse(value.substring(9, 15), DateTimeFormatter.ofPattern("HHmmss", Locale.ROOT)));
    }
}
