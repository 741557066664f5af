package org.millrace.owner.stream;

import java.time.Duration;
import java.util.Optional;

/**
 * Puts a stream thread's commit off for a moment while submissions crowd in. Their callers do not wait for a commit, but
 * those who come next would, since a thread that commits reads nothing. A lone submission is committed at once.
 */
final class Gathering {
    static final Duration CROWD = Duration.ofMillis(80);
    static final Duration LENGTH = Duration.ofMillis(40);

    private static final ThreadLocal<Gathering> OF_THREAD = ThreadLocal.withInitial(Gathering::new);

    private boolean hasPromised;
    private long promisedAtNanos;
    private boolean wasCrowded;
    private boolean isOn;
    private long endNanos;

    static Gathering ofThisThread() {
        return OF_THREAD.get();
    }

    void notePromise(long nowNanos) {
        wasCrowded = hasPromised && followsClosely(nowNanos);
        hasPromised = true;
        promisedAtNanos = nowNanos;
    }

    /** After any command, since the later steps of the crowd's jobs would keep the thread committing just the same. */
    void beginIfCrowded(long nowNanos) {
        if (!isOn && wasCrowded && followsClosely(nowNanos)) {
            isOn = true;
            endNanos = nowNanos + LENGTH.toNanos();
        }
    }

    private boolean followsClosely(long nowNanos) {
        return nowNanos - promisedAtNanos < CROWD.toNanos();
    }

    /** Zero once the commit is due, and nothing if none has been put off. */
    Optional<Duration> timeLeft(long nowNanos) {
        return isOn ? Optional.of(Duration.ofNanos(Math.max(0, endNanos - nowNanos))) : Optional.empty();
    }

    void end() {
        isOn = false;
    }
}
