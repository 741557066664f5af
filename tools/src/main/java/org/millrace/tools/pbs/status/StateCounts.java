package org.millrace.tools.pbs.status;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.status.Status;

/** The numbers in a value such as {@code Queued:2 Running:4}. */
record StateCounts(Map<String, Long> byState) {
    private static final Pattern COUNT = Pattern.compile("(\\w+):(\\d+)");

    static StateCounts of(Status object, String attribute) {
        return new StateCounts(COUNT.matcher(object.get(attribute).orElse(""))
                .results()
                .collect(Collectors.toMap(count -> count.group(1), count -> Long.parseLong(count.group(2)))));
    }

    long in(String state) {
        return byState.getOrDefault(state, 0L);
    }

    long total() {
        return byState.values().stream().mapToLong(Long::longValue).sum();
    }
}
