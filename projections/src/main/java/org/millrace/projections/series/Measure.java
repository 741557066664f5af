package org.millrace.projections.series;

import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What is followed over time for each partition. A subjob counts as a job, and its array does not. */
public enum Measure {
    /** On vnodes that are up, offline or not. */
    NCPUS_UP,
    NCPUS_ASSIGNED,
    NGPUS_UP,
    NGPUS_ASSIGNED,
    /** With those that are provisioning or exiting. */
    RUNNING,
    SUSPENDED,
    QUEUED,
    /** With those that wait for another job or for their time. */
    HELD;

    static final int COUNT = values().length;

    /** Its name in REST answers and in snapshots. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Those that are zero are left out. */
    static SortedMap<String, Long> byName(long[] amounts) {
        Measure[] all = values();
        SortedMap<String, Long> named = new TreeMap<>();
        for (int index = 0; index < COUNT; index++) {
            if (amounts[index] != 0) {
                named.put(all[index].label(), amounts[index]);
            }
        }
        return named;
    }

    static long[] inOrder(Map<String, Long> named) {
        return Stream.of(values())
                .mapToLong(measure -> named.getOrDefault(measure.label(), 0L))
                .toArray();
    }
}
