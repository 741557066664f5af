package org.millrace.commands.admission.count;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.millrace.schemas.admission.Tally.Count;

/** A {@link Count} that is added to in place, since every job is added to many and few are ever read. */
final class RunningCount {
    private final Map<String, Long> amounts = new HashMap<>();
    private final Map<String, Long> users = new HashMap<>();
    private long jobs;

    void add(Count difference) {
        jobs += difference.jobs();
        add(amounts, difference.amounts());
        add(users, difference.users());
    }

    private static void add(Map<String, Long> sums, Map<String, Long> differences) {
        for (Map.Entry<String, Long> difference : differences.entrySet()) {
            if (sums.merge(difference.getKey(), difference.getValue(), Long::sum) == 0) {
                sums.remove(difference.getKey());
            }
        }
    }

    boolean isZero() {
        return jobs == 0 && amounts.isEmpty() && users.isEmpty();
    }

    Count count() {
        return new Count(jobs, new TreeMap<>(amounts), new TreeMap<>(users));
    }
}
