package org.millrace.tools.pbs.reservation;

import java.io.PrintWriter;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.Printable;

/** The table of {@code pbs_rstat}, with one line for each reservation. */
final class ReservationLines {
    private static final Map<String, String> BRIEF_STATES = Map.of(
            "RESV_UNCONFIRMED",
            "UN",
            "RESV_CONFIRMED",
            "CO",
            "RESV_RUNNING",
            "RN",
            "RESV_BEING_DELETED",
            "BD",
            "RESV_DEGRADED",
            "DG",
            "RESV_BEING_ALTERED",
            "AL");
    private static final int RULE_WIDTH = 69;

    private ReservationLines() {}

    /** Prints nothing if there are none. */
    static void print(Iterable<Status> reservations, ZonedDateTime now, PrintWriter out) {
        boolean first = true;
        for (Status each : reservations) {
            if (first) {
                printLine(out, List.of("Resv ID", "Queue", "User", "State", "Start", "Duration", "End"));
                out.println("-".repeat(RULE_WIDTH));
                first = false;
            }
            Function<String, String> value = name -> each.get(name).orElse("--");
            String state = value.apply("reserve_state");
            printLine(
                    out,
                    List.of(
                            each.name(),
                            value.apply("queue"),
                            Printable.cell(value.apply("Reserve_Owner")),
                            BRIEF_STATES.getOrDefault(state, state),
                            time(value.apply("reserve_start"), now),
                            value.apply("reserve_duration"),
                            time(value.apply("reserve_end"), now)));
        }
    }

    private static void printLine(PrintWriter out, List<String> cells) {
        out.println(String.format("%-10.10s %-8.8s %-8.8s %-5.5s %17s / %s / %-17s", cells.toArray()));
    }

    /** As briefly as its distance allows. */
    private static String time(String epochSecond, ZonedDateTime now) {
        ZonedDateTime time = Instant.ofEpochSecond(Long.parseLong(epochSecond)).atZone(now.getZone());
        return DateTimeFormatter.ofPattern(pattern(time.toLocalDate(), now.toLocalDate()), Locale.US)
                .format(time);
    }

    private static String pattern(LocalDate day, LocalDate today) {
        if (day.getYear() != today.getYear()) {
            return "EEE MMM dd yyyy HH:mm";
        }
        if (day.equals(today)) {
            return "'Today' HH:mm";
        }
        return sunday(day).equals(sunday(today)) ? "EEE HH:mm" : "EEE MMM dd HH:mm";
    }

    private static LocalDate sunday(LocalDate day) {
        return day.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY));
    }
}
