package org.millrace.schemas.suspension;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What suspension has done to a run.
 *
 * @param count how often it has been asked to stop, which is also the number of the latest request
 * @param millis how long it stood still in those that are over
 */
public record Suspensions(int count, long millis, @Nullable Suspension current) {
    public static final Suspensions NONE = new Suspensions(0, 0, null);

    /** Present while the run is suspended. */
    public Optional<Suspension.Stopped> stopped() {
        return Optional.ofNullable(current).map(Suspension::stopped);
    }

    public boolean isStopping() {
        return current != null && current.stopped() == null;
    }

    /** Whether it is suspended, for this reason. */
    public boolean isStoppedFor(Cause cause) {
        return current != null && current.stopped() != null && current.cause() == cause;
    }

    public Suspensions stopping(Cause cause) {
        return new Suspensions(count + 1, millis, new Suspension(cause, null, cause == Cause.PREEMPTION));
    }

    public Suspensions confirmed(Suspension.Stopped how) {
        Suspension was = Objects.requireNonNull(current);
        return new Suspensions(count, millis, new Suspension(was.cause(), how, was.resumable()));
    }

    public Suspensions resumable() {
        Suspension was = Objects.requireNonNull(current);
        return new Suspensions(count, millis, new Suspension(was.cause(), was.stopped(), true));
    }

    public Suspensions endedAt(Instant at) {
        return new Suspensions(count, stoodStill(at).toMillis(), null);
    }

    /** In all, up to that time. */
    public Duration stoodStill(Instant time) {
        long latest = stopped()
                .map(how -> Math.max(0, Duration.between(how.at(), time).toMillis()))
                .orElse(0L);
        return Duration.ofMillis(millis + latest);
    }
}
