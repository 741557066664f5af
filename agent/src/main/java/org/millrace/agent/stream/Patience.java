package org.millrace.agent.stream;

import java.util.concurrent.TimeUnit;

/** How long one request may wait for something to happen. Its pauses grow, so that a quiet job costs little. */
final class Patience {
    private static final long NANOS = TimeUnit.SECONDS.toNanos(4);
    private static final long LONGEST_PAUSE_MILLIS = 100;

    private final long beganNanos = System.nanoTime();
    private long pauseMillis = 2;

    boolean isLeft() {
        return System.nanoTime() - beganNanos < NANOS;
    }

    /** False, with no pause, once the time is up. */
    boolean pause() throws InterruptedException {
        if (!isLeft()) {
            return false;
        }
        Thread.sleep(pauseMillis);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
        return true;
    }
}
