package org.millrace.model.order;

import java.math.BigDecimal;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.resource.ValueType;

/** A sched's {@code fairshare_usage} attribute, such as {@code alice=120,bob=7.5}. */
public final class UsageList {
    public static final String ATTRIBUTE = "fairshare_usage";

    /** What gives the usage its meaning. A status that holds the usage shows these as they are in force. */
    public static final List<String> SETTINGS = List.of("fairshare_tree", "unknown_shares", "fairshare_usage_res");

    private static final Pattern ITEM = Pattern.compile("(.+)=(\\d+(?:\\.\\d+)?)");

    private UsageList() {}

    public static String format(SortedMap<String, Double> usage) {
        return usage.entrySet().stream()
                .map(used -> used.getKey() + "="
                        + BigDecimal.valueOf(used.getValue())
                                .stripTrailingZeros()
                                .toPlainString())
                .collect(Collectors.joining(","));
    }

    public static SortedMap<String, Double> parse(String text) {
        SortedMap<String, Double> usage = new TreeMap<>();
        ValueType.items(text).stream()
                .map(ITEM::matcher)
                .filter(Matcher::matches)
                .forEach(item -> usage.put(item.group(1), Double.valueOf(item.group(2))));
        return usage;
    }
}
