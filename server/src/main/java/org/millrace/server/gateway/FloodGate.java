package org.millrace.server.gateway;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Makes the writes of a flood wait for the same moment, since the broker's cost is by the batch. */
final class FloodGate {
    static final Duration PERIOD = Duration.ofMillis(50);

    /** So many in one period are a flood, which lasts through the next. */
    static final int FLOOD = 25;

    private long period = Long.MIN_VALUE;
    private int inThisPeriod;
    private int inLastPeriod;

    /** Where to make one write. Those that wait may overtake each other. */
    static Executor passage(boolean isFlood) {
        long wait = PERIOD.toNanos() - Math.floorMod(System.nanoTime(), PERIOD.toNanos());
        return isFlood
                ? CompletableFuture.delayedExecutor(wait, TimeUnit.NANOSECONDS, Gateway.CONTINUATIONS)
                : Runnable::run;
    }

    /** Counts a write, and says whether it is one of a flood. Not for writers who wait for each answer: it would slow them. */
    synchronized boolean arrive(long nowNanos) {
        long now = Math.floorDiv(nowNanos, PERIOD.toNanos());
        if (now > period) {
            inLastPeriod = now == period + 1 ? inThisPeriod : 0;
            inThisPeriod = 0;
            period = now;
        }
        return Math.max(++inThisPeriod, inLastPeriod) >= FLOOD;
    }
}
