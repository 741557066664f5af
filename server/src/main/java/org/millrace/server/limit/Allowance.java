package org.millrace.server.limit;

import java.time.Duration;
import java.util.Optional;

/** What one user may ask for: a steady rate, and a burst that is saved up while they ask for less. */
final class Allowance {
    private static final double BURST_SECONDS = 10;
    private static final double NANOS_PER_SECOND = 1e9;

    /** In seconds' worth of requests, so that a new rate applies at once. Below zero, requests are waiting. */
    private double saved = BURST_SECONDS;

    private long asOfNanos;

    Allowance(long nowNanos) {
        asOfNanos = nowNanos;
    }

    /** Books a turn, and returns the time until it. It books nothing if that is longer than the caller will wait. */
    synchronized Optional<Duration> book(long perSecond, Duration patience, long nowNanos) {
        if (nowNanos > asOfNanos) {
            saved = Math.min(BURST_SECONDS, saved + (nowNanos - asOfNanos) / NANOS_PER_SECOND);
            asOfNanos = nowNanos;
        }
        double left = saved - 1.0 / perSecond;
        Duration wait = Duration.ofNanos(Math.round(Math.max(0, -left) * NANOS_PER_SECOND));
        if (wait.compareTo(patience) > 0) {
            return Optional.empty();
        }
        saved = left;
        return Optional.of(wait);
    }
}
