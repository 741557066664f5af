package org.millrace.tools.pbs.status;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.control.Destination;
import org.millrace.tools.pbs.control.ThisServer;

/** Reads qselect's options as conditions on jobs. A mistyped one is refused, since it would look like an empty list. */
final class Conditions {
    static final String STATES = "BEFHMQRSTUWX";

    private static final Pattern COMPARISON = Pattern.compile("(?is)([\\w-]*)\\.(eq|ne|lt|le|gt|ge)\\.(.*)");
    private static final DateTimeFormatter DATE_TIME =
            DateTimeFormatter.ofPattern("uuuuMMddHHmm.ss", Locale.US).withResolverStyle(ResolverStyle.STRICT);
    private static final Map<Character, String> TIMES = Map.of(
            'a', "Execution_Time",
            'c', "ctime",
            'e', "etime",
            'g', "eligible_time",
            'm', "mtime",
            'q', "qtime",
            's', "stime",
            't', "estimated.start_time");

    private final Caller caller;
    private final Ifl pbs;

    Conditions(Caller caller, Ifl pbs) {
        this.caller = caller;
        this.pbs = pbs;
    }

    List<Criterion> of(Arguments arguments) {
        return arguments.options().stream()
                .flatMap(option -> of(option.name(), option.value().strip()))
                .toList();
    }

    private Stream<Criterion> of(String option, String value) {
        return switch (option) {
            case "a" -> Stream.of(time(option, 'a', value));
            case "A" -> Stream.of(Criterion.is("Account_Name", value));
            case "c" -> Stream.of(compared(option, "Checkpoint", value, matching(".+"), "write an interval"));
            case "h" -> Stream.of(compared(option, "Hold_Types", value, Conditions::holds, "write u, o, s or n"));
            case "H" -> Stream.of(Criterion.is("job_state", "FMX"));
            case "l" -> Arrays.stream(value.split(",", -1)).map(Conditions::resource);
            case "N" -> Stream.of(Criterion.is("Job_Name", value));
            case "p" -> Stream.of(compared(option, "Priority", value, ValueType.LONG::canonical, "write a number"));
            case "P" -> Stream.of(Criterion.is("project", value));
            case "q" -> queue(value);
            case "r" -> Stream.of(compared(option, "Rerunable", value, ValueType.BOOLEAN::canonical, "write y or n"));
            case "s" ->
                Stream.of(compared(
                        option, "job_state", value, matching("[" + STATES + "]+"), "the states are " + STATES));
            case "t" -> Stream.of(time(value));
            case "u" -> Stream.of(Criterion.is("User_List", value));
            default -> Stream.empty();
        };
    }

    private Criterion time(String value) {
        if (value.isEmpty() || !TIMES.containsKey(value.charAt(0))) {
            throw UsageException.illegalValue(
                    "t", "begin with one of a, c, e, g, m, q, s and t, as in -ts.gt.09251200");
        }
        return time("t", value.charAt(0), value.substring(1));
    }

    private Criterion time(String option, char letter, String value) {
        String attribute = Objects.requireNonNull(TIMES.get(letter));
        if (letter == 'g') {
            return compared(option, attribute, value, ValueType.DURATION::canonical, "write hours:minutes:seconds");
        }
        return compared(option, attribute, value, this::seconds, "write [[[[CC]YY]MM]DD]hhmm[.SS]");
    }

    /** What is left off the front is taken from today, and never rolled forward: most of these times are past. */
    private Optional<String> seconds(String dateTime) {
        if (!dateTime.matches("(\\d\\d){2,6}(\\.\\d\\d)?")) {
            return Optional.empty();
        }
        String typed = dateTime.contains(".") ? dateTime : dateTime + ".00";
        String today = DATE_TIME.format(caller.now().atZone(caller.zone()));
        try {
            LocalDateTime time =
                    LocalDateTime.parse(today.substring(0, today.length() - typed.length()) + typed, DATE_TIME);
            return Optional.of(Long.toString(time.atZone(caller.zone()).toEpochSecond()));
        } catch (DateTimeParseException noSuchTime) {
            return Optional.empty();
        }
    }

    private static Criterion resource(String condition) {
        Matcher parts = COMPARISON.matcher(condition.strip().replaceFirst("^([\\w-]+)=", "$1.eq."));
        if (!parts.matches() || parts.group(1).isEmpty() || parts.group(3).isEmpty()) {
            throw UsageException.illegalValue("l", "write a name, an operator and a value, as in ncpus.ge.4");
        }
        return new Criterion("Resource_List." + parts.group(1), comparison(parts), parts.group(3));
    }

    private Stream<Criterion> queue(String value) {
        Criterion typed = compared("q", "queue", value, Optional::of, "");
        Destination destination;
        try {
            destination = Destination.parse(typed.value());
        } catch (PbsException malformed) {
            throw new UsageException(malformed.getMessage());
        }
        new ThisServer(pbs).mustBe(destination.server());
        if (destination.queue().isEmpty()) {
            return Stream.empty();
        }
        Query named = Query.all(ObjectKind.QUEUE).named(destination.queues()).showing(List.of("queue_type"));
        return pbs.query(named).orThrow().stream()
                .map(queue -> new Criterion("queue", typed.comparison(), queue.name()));
    }

    private static Criterion compared(
            String option, String attribute, String text, Function<String, Optional<String>> read, String advice) {
        Matcher parts = COMPARISON.matcher(text);
        boolean hasOperator = text.startsWith(".") && parts.matches();
        String value = read.apply(hasOperator ? parts.group(3) : text)
                .orElseThrow(() -> UsageException.illegalValue(option, advice));
        return new Criterion(attribute, hasOperator ? comparison(parts) : Criterion.Comparison.EQ, value);
    }

    private static Criterion.Comparison comparison(Matcher parts) {
        return Criterion.Comparison.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
    }

    private static Function<String, Optional<String>> matching(String regex) {
        return text -> Optional.of(text).filter(value -> value.matches(regex));
    }

    /** The letters in the order in which jobs show them. */
    private static Optional<String> holds(String letters) {
        return matching("[uos]+|n")
                .apply(letters)
                .map(valid ->
                        Stream.of("u", "o", "s", "n").filter(valid::contains).collect(Collectors.joining()));
    }
}
