package org.millrace.tools.pbs.reservation;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.Durations;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.submit.Groups;
import org.millrace.tools.pbs.submit.JsonFiles;
import org.millrace.tools.pbs.submit.ValueLists;
import org.millrace.tools.pbs.submit.text.StartTime;

/** The options that {@code pbs_rsub} and {@code pbs_ralter} share. */
final class RequestOptions {
    private static final String TIME = "[[[[CC]YY]MM]DD]hhmm[.SS]";

    private static final List<Option> SHARED = List.of(
            new Option("R", "TIME", "the start, as " + TIME),
            new Option("E", "TIME", "the end"),
            new Option("D", "DURATION", "the length, in seconds or as [[HH:]MM:]SS"),
            new Option("N", "NAME", "a name for it"),
            new Option("U", "USERS", "who may send it jobs, as [+|-]USER[@HOST],..."),
            new Option("G", "GROUPS", "whose members may send it jobs"),
            new Option("H", "HOSTS", "where its jobs may come from"),
            new Option("m", "abce|n", "when mail is sent: abort, begin, confirm, end"),
            new Option("M", "ADDRESSES", "who gets it"),
            new Option("W", "NAME=VALUE", "sets any other attribute"));

    private static final Map<String, String> TEXTS = Map.of(
            "N",
            "Reserve_Name",
            "U",
            "Authorized_Users",
            "G",
            "Authorized_Groups",
            "H",
            "Authorized_Hosts",
            "m",
            "Mail_Points",
            "M",
            "Mail_Users",
            "r",
            "reserve_rrule");

    private RequestOptions() {}

    static List<Option> with(Option... own) {
        return Stream.concat(Stream.of(own), SHARED.stream()).toList();
    }

    /** By PBS name, with resources as {@code Resource_List.NAME}. */
    static Map<String, String> attributes(Arguments arguments, Caller caller) {
        Map<String, String> attributes = new TreeMap<>();
        arguments.values("W").forEach(list -> assign("W", list, attributes));
        ResourceLists.asAttributes(resources(arguments, caller).shared(value -> value))
                .forEach(attributes::put);
        TEXTS.forEach((option, name) -> arguments.value(option).ifPresent(value -> attributes.put(name, value)));
        arguments.value("R").ifPresent(text -> attributes.put("reserve_start", time("R", text, caller)));
        arguments.value("E").ifPresent(text -> attributes.put("reserve_end", time("E", text, caller)));
        arguments
                .value("D")
                .ifPresent(text -> attributes.put(
                        "reserve_duration",
                        Durations.parse(text.strip())
                                .orElseThrow(() -> UsageException.illegalValue("D", "write seconds, or [[HH:]MM:]SS"))
                                .toString()));
        return attributes;
    }

    /** The value of {@code -I}, or 0. */
    static long waitSeconds(Arguments arguments, boolean mayBeNegative) {
        String text = arguments.value("I").orElse("0").strip();
        if (!text.matches((mayBeNegative ? "-?" : "") + "\\d{1,9}")) {
            throw new UsageException("illegal -I time value", "write a number of seconds");
        }
        return Long.parseLong(text);
    }

    static Groups<String> resources(Arguments arguments, Caller caller) {
        Groups<String> groups = new Groups<>();
        for (Arguments.Given option : arguments.options()) {
            groups.divideAt(option.name());
            if (option.name().equals("l")) {
                assign("l", option.value(), groups.current());
                groups.current().replaceAll((name, value) -> JsonFiles.valueOf(name, value, caller));
            }
        }
        return groups;
    }

    private static void assign(String option, String list, Map<String, String> values) {
        for (ValueLists.Item item : ValueLists.resources(list)) {
            String value = item.value();
            if (value == null && item.name().equals("force")) {
                throw PbsError.NOT_SUPPORTED
                        .exception()
                        .advising("-W force is not supported, since it could break other reservations");
            }
            if (value == null || item.name().isEmpty()) {
                throw UsageException.illegalValue(option, "write NAME=VALUE");
            }
            values.put(item.name(), value);
        }
    }

    private static String time(String option, String text, Caller caller) {
        return StartTime.parse(text, caller.now().atZone(caller.zone()))
                .map(time -> Long.toString(time.getEpochSecond()))
                .orElseThrow(() -> new UsageException("illegal -" + option + " time value", "write " + TIME));
    }

    static String malformedId(String typed) {
        return "illegally formed reservation identifier: " + Printable.line(typed);
    }
}
