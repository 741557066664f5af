package org.millrace.server.limit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.Range;
import org.millrace.model.error.PbsError;

/**
 * Bounds the changes that a server has taken and not yet answered. That bounds its heap, and the queue that anybody's
 * request can find in front of it. The places are shared equally among the users who want any, managers included, and a
 * user who has none always gets in.
 */
public final class Intake {
    public static final int PLACES = 500;

    /** A slow server opens only the places that it empties in this time, since a newcomer waits behind them all. */
    private static final Duration QUEUE_TIME = Duration.ofMillis(280);

    /** A request takes one place, and one more for each so many bytes. */
    private static final int BYTES_IN_A_PLACE = 8 << 10;

    /** Each holds a thread, and the HTTP listener needs most of its own for others. One Java client has 64 connections. */
    private static final int MOST_WAITING = 160;

    private static final int MOST_WAITING_OF_ONE_USER = 64;
    private static final long MOST_WAITING_BYTES_OF_ONE_USER = 64L << 20;

    private final Range<Long> places;
    private final Duration patience;
    private final Map<String, Share> shares = new HashMap<>();
    private final Pace pace = new Pace();
    private int waiting;

    private static final class Share {
        private long taken;
        private int waiting;
        private long waitingBytes;
    }

    public Intake() {
        this(PLACES / 3, PLACES, Duration.ofSeconds(10));
    }

    Intake(long fewestPlaces, long mostPlaces, Duration patience) {
        places = Range.of(fewestPlaces, mostPlaces);
        this.patience = patience;
    }

    /**
     * Waits for room, in the caller's thread. The result gives the room back, and is to be run once.
     *
     * @throws org.millrace.model.error.PbsException if the wait is long, or too many wait already
     */
    public synchronized Runnable enter(String user, long bytes) {
        long wanted = 1 + bytes / BYTES_IN_A_PLACE;
        Share share = shares.computeIfAbsent(user, first -> new Share());
        if (!hasRoom(share, wanted) && mayWait(share, bytes)) {
            awaitRoom(share, wanted, bytes);
        }
        if (!hasRoom(share, wanted)) {
            throw PbsError.RATE_LIMITED
                    .exception()
                    .advising("the server is still working on earlier requests of " + user + "; try again");
        }
        share.taken += wanted;
        return () -> leave(user, share, wanted);
    }

    private boolean hasRoom(Share share, long wanted) {
        long open = places.fit(pace.answersIn(QUEUE_TIME));
        return share.taken == 0 || share.taken + wanted <= open / shares.size();
    }

    private boolean mayWait(Share share, long bytes) {
        return waiting < MOST_WAITING
                && share.waiting < MOST_WAITING_OF_ONE_USER
                && share.waitingBytes + bytes <= MOST_WAITING_BYTES_OF_ONE_USER;
    }

    private synchronized void awaitRoom(Share share, long wanted, long bytes) {
        long deadline = System.nanoTime() + patience.toNanos();
        countWaiting(share, 1, bytes);
        try {
            while (!hasRoom(share, wanted) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            countWaiting(share, -1, -bytes);
        }
    }

    private void countWaiting(Share share, int requests, long bytes) {
        waiting += requests;
        share.waiting += requests;
        share.waitingBytes += bytes;
    }

    private synchronized void leave(String user, Share share, long taken) {
        pace.answered(System.nanoTime());
        share.taken -= taken;
        if (share.taken == 0 && share.waiting == 0) {
            shares.remove(user);
        }
        notifyAll();
    }
}
