package org.millrace.tools.simulate.report;

import java.util.List;

/**
 * One plot, as {@code report.js} takes it.
 *
 * @param x numbers for lines, and names for bars
 * @param series for each policy, a value for each {@code x}
 */
record Chart(String title, Axis axis, List<?> x, Unit unit, List<List<Double>> series) {
    /** What {@code x} is. */
    enum Axis {
        /** Seconds since the epoch. */
        TIME,
        /** Seconds, on a logarithmic scale. */
        WAIT,
        GROUPS
    }

    enum Unit {
        PERCENT,
        JOBS,
        SECONDS
    }
}
