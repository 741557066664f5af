package org.millrace.server.past;

import java.time.Duration;
import java.time.Instant;
import org.millrace.model.error.PbsError;

/** Keeps a question about the past from taking the heap that the present needs. It is for one thread at a time. */
final class HeapRoom {
    /** Somewhat more than an entry of a snapshot, or an event, takes once it is indexed. */
    private static final long ENTRY_BYTES = 600;

    private static final double USABLE_SHARE = 0.8;
    private static final Duration BETWEEN_COLLECTIONS = Duration.ofMinutes(1);

    private Instant nextCollection = Instant.EPOCH;

    /** @throws PbsException if so many more entries might not fit */
    void require(long entries) {
        if (!fit(entries) && Instant.now().isAfter(nextCollection)) {
            // Only a collection tells how much of the heap is garbage.
            nextCollection = Instant.now().plus(BETWEEN_COLLECTIONS);
            System.gc();
        }
        if (!fit(entries)) {
            throw PbsError.RESOURCE_UNAVAILABLE
                    .saying("the server has too little free memory to hold that moment beside the present")
                    .advising("ask about a later one, or give the server a larger -Xmx in MILLRACE_JAVA_OPTS");
        }
    }

    private static boolean fit(long entries) {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() + entries * ENTRY_BYTES
                < runtime.maxMemory() * USABLE_SHARE;
    }
}
