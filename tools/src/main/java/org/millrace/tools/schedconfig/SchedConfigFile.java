package org.millrace.tools.schedconfig;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ValueType;

/** The settings in a {@code sched_config}, whose lines read {@code KEY: VALUE [all|prime|non_prime]}. */
final class SchedConfigFile {
    private static final Pattern KEY_AND_REST = Pattern.compile("([^\\s:=]+)\\s*[:=]?\\s*(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*?)\\1(.*)", Pattern.DOTALL);
    private static final Map<String, Period> PERIODS = Map.of(
            "all", Period.ALL, "prime", Period.PRIME, "non_prime", Period.NON_PRIME, "nonprime", Period.NON_PRIME);
    private static final Map<String, Period> PREFIX_KEYS =
            Map.of("primetime_prefix", Period.PRIME, "nonprimetime_prefix", Period.NON_PRIME);

    enum Period {
        ALL,
        PRIME,
        NON_PRIME
    }

    private record Entry(Period period, String value) {}

    private final Map<AttributeDef, List<Entry>> entries = new LinkedHashMap<>();
    private final Map<Period, String> prefixes = new EnumMap<>(Map.of(Period.PRIME, "p_", Period.NON_PRIME, "np_"));

    SchedConfigFile(List<Line> lines, Consumer<String> warn) {
        for (Line line : lines) {
            Matcher parts = KEY_AND_REST.matcher(line.text());
            if (!parts.matches()) {
                throw line.fault("write KEY: VALUE");
            }
            String key = line.readable(parts.group(1)).toLowerCase(Locale.ROOT);
            Optional<AttributeDef> setting = AttributeTable.POLICY
                    .find(key)
                    .filter(row -> row.name().equalsIgnoreCase(key) && !key.equals("time_window"));
            if (PREFIX_KEYS.containsKey(key)) {
                prefixes.put(PREFIX_KEYS.get(key), entry(line, parts.group(2)).value());
            } else if (setting.isPresent()) {
                add(setting.get(), entry(line, parts.group(2)), line);
            } else {
                String nearest = Spelling.suggestion(key, AttributeTable.POLICY.names());
                warn.accept(line.says("skipped " + Allowed.quoted(parts.group(1))
                        + ", which Millrace has no setting for" + (nearest.isEmpty() ? "" : "; " + nearest)));
            }
        }
    }

    /** What the names of the queues that run only in this period start with. */
    String prefix(Period period) {
        return Objects.requireNonNull(prefixes.get(period));
    }

    /**
     * The settings that have a line of their own for this period. As in OpenPBS, a later line replaces an earlier one,
     * but the lines of a list add up, with those for all periods among them.
     */
    Map<String, String> settings(Period period) {
        Map<String, String> settings = new LinkedHashMap<>();
        entries.forEach((row, all) -> {
            List<Entry> inForce = all.stream()
                    .filter(entry -> entry.period() == period || entry.period() == Period.ALL)
                    .toList();
            List<Entry> counted = row.type() == ValueType.STRING_ARRAY
                    ? inForce
                    : inForce.subList(Math.max(0, inForce.size() - 1), inForce.size());
            if (counted.stream().anyMatch(entry -> entry.period() == period)) {
                settings.put(row.name(), counted.stream().map(Entry::value).collect(Collectors.joining(",")));
            }
        });
        return settings;
    }

    private void add(AttributeDef row, Entry entry, Line line) {
        String value = row.type() == ValueType.BOOLEAN
                ? entry.value().replaceFirst("(?i)^on$", "true").replaceFirst("(?i)^off$", "false")
                : entry.value();
        try {
            entries.computeIfAbsent(row, first -> new ArrayList<>())
                    .add(new Entry(entry.period(), row.canonical(value)));
        } catch (PbsException refusal) {
            throw line.fault(refusal.advice().isEmpty() ? refusal.getMessage() : refusal.advice());
        }
    }

    private static Entry entry(Line line, String rest) {
        Matcher quoted = QUOTED.matcher(rest);
        boolean isQuoted = quoted.matches();
        if (!isQuoted && rest.startsWith("\"")) {
            throw line.fault("the quote is not closed");
        }
        String bare = (isQuoted ? quoted.group(3) : rest)
                .replaceFirst("(^|\\s)#.*", "")
                .strip();
        List<String> words = new ArrayList<>(bare.isEmpty() ? List.of() : List.of(bare.split("\\s+")));
        Period period = words.size() > (isQuoted ? 0 : 1)
                ? PERIODS.get(words.get(words.size() - 1).toLowerCase(Locale.ROOT))
                : null;
        if (period != null) {
            words.remove(words.size() - 1);
        }
        if (isQuoted && !words.isEmpty()) {
            throw line.fault("after the value comes all, prime or non_prime, not " + Allowed.quoted(words.get(0)));
        }
        String value = isQuoted ? quoted.group(2).strip() : String.join(" ", words);
        if (value.isEmpty()) {
            throw line.fault("the value is missing");
        }
        return new Entry(Objects.requireNonNullElse(period, Period.ALL), line.readable(value));
    }
}
