package org.millrace.server.http;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.millrace.model.error.PbsError;

/** Bounds how many requests of one long-lived kind are open, so that no user can take them all. */
public final class Seats {
    private static final int TOO_MANY_REQUESTS = 429;

    private final String what;
    private final int most;
    private final int mostOfOneUser;
    private final Map<String, Integer> byUser = new HashMap<>();
    private int taken;
    private boolean awaited;

    public Seats(String what, int most, int mostOfOneUser) {
        this.what = what;
        this.most = most;
        this.mostOfOneUser = mostOfOneUser;
    }

    /** Only one caller at a time waits for a seat, so that a flood holds no more than one thread. */
    public synchronized void take(String user, Duration patience) {
        if (!hasRoomFor(user) && !awaited) {
            awaitRoom(user, System.nanoTime() + patience.toNanos());
        }
        if (!tryTake(user)) {
            throw new HttpFailure(
                    TOO_MANY_REQUESTS,
                    PbsError.RESOURCE_UNAVAILABLE
                            .saying("too many " + what + " are open")
                            .advising("a server takes " + most + ", and " + mostOfOneUser + " from one user"));
        }
    }

    synchronized boolean tryTake(String user) {
        if (!hasRoomFor(user)) {
            return false;
        }
        byUser.merge(user, 1, Integer::sum);
        taken++;
        return true;
    }

    public synchronized void giveBack(String user) {
        byUser.computeIfPresent(user, (name, count) -> count == 1 ? null : count - 1);
        taken--;
        notifyAll();
    }

    private synchronized void awaitRoom(String user, long deadline) {
        awaited = true;
        try {
            while (!hasRoomFor(user) && System.nanoTime() < deadline) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            awaited = false;
        }
    }

    private boolean hasRoomFor(String user) {
        return taken < most && byUser.getOrDefault(user, 0) < mostOfOneUser;
    }
}
