package org.millrace.server.limit;

import java.time.Duration;

/** How many requests have been answered lately. The caller keeps other threads out. */
final class Pace {
    /** Answers come in bursts, which this evens out. */
    private static final double MEMORY_NANOS = Duration.ofSeconds(2).toNanos();

    private double remembered;
    private long lastNanos;

    void answered(long nowNanos) {
        remembered = remembered == 0 ? 1 : 1 + remembered * Math.exp((lastNanos - nowNanos) / MEMORY_NANOS);
        lastNanos = nowNanos;
    }

    /** So many are answered within this time, as of the last answer. */
    long answersIn(Duration time) {
        return Math.round(remembered * time.toNanos() / MEMORY_NANOS);
    }
}
