package org.millrace.agent.stream;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Judges from their requests whether anyone is still at a run's terminal, or following its output. */
public final class Audience {
    /** An interactive job's qsub calls every few seconds. */
    static final Duration SILENCE = Duration.ofSeconds(15);

    static final Duration SILENCE_IN_AN_OUTAGE = Duration.ofSeconds(90);

    /** How long a reader that was there just now may keep the run from ending, to get its last output. */
    static final Duration LAST_READ = Duration.ofSeconds(10);

    private final LongSupplier nanos;
    private long heardNanos;
    private boolean wantsMore;
    private @Nullable Long cutOffNanos;
    private @Nullable Long finishedNanos;

    Audience(LongSupplier nanos) {
        this.nanos = nanos;
        this.heardNanos = nanos.getAsLong();
    }

    synchronized void heard() {
        heardNanos = nanos.getAsLong();
    }

    synchronized void heardReader(boolean stillWantsMore) {
        heard();
        wantsMore = stillWantsMore;
    }

    /** To be asked of an interactive job every second. Its qsub gets time to come back after an outage. */
    public synchronized boolean hasLeft(boolean reachesServer) {
        if (!reachesServer) {
            cutOffNanos = nanos.getAsLong();
        }
        boolean excused = cutOffNanos != null && isWithin(SILENCE, cutOffNanos);
        return !isWithin(excused ? SILENCE_IN_AN_OUTAGE : SILENCE, heardNanos);
    }

    /** To be asked of a finished run, whose end is reported only once this is false. */
    public synchronized boolean isStillReading() {
        if (finishedNanos == null) {
            finishedNanos = nanos.getAsLong();
        }
        return wantsMore && isWithin(LAST_READ, heardNanos) && isWithin(LAST_READ, finishedNanos);
    }

    private boolean isWithin(Duration span, long sinceNanos) {
        return nanos.getAsLong() - sinceNanos <= span.toNanos();
    }
}
