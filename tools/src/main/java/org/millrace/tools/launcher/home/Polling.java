package org.millrace.tools.launcher.home;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for something that gives no signal. */
public final class Polling {
    private static final Duration PAUSE = Duration.ofMillis(50);

    public interface Condition {
        boolean holds() throws IOException;
    }

    private Polling() {}

    /** False if the time ran out first. */
    public static boolean until(Duration patience, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > patience.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return true;
    }
}
