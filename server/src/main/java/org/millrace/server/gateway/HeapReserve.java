package org.millrace.server.gateway;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.millrace.model.error.PbsError;

/**
 * Keeps the last of the heap for the jobs that are already in, by refusing new ones. Every server holds every job, so
 * one job too many would end them all, and again at each start.
 */
final class HeapReserve {
    /** Only a collection tells how much is garbage, and at this share the JVM would soon make one itself. */
    private static final double COLLECT_ABOVE = 0.92;

    private static final double FULL_ABOVE = 0.85;
    private static final Duration BETWEEN_COLLECTIONS = Duration.ofMinutes(5);

    private final DoubleSupplier usedShare;
    private final Runnable collector;
    private final InstantSource clock;
    private boolean isFull;
    private Instant nextCollection = Instant.EPOCH;

    HeapReserve() {
        this(usedShareOfOldGeneration(), System::gc, InstantSource.system());
    }

    HeapReserve(DoubleSupplier usedShare, Runnable collector, InstantSource clock) {
        this.usedShare = usedShare;
        this.collector = collector;
        this.clock = clock;
    }

    private static DoubleSupplier usedShareOfOldGeneration() {
        // The young generation's pools have no thresholds, since it is normal for them to fill.
        List<MemoryPoolMXBean> old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
                .toList();
        return () ->
                old.stream().mapToDouble(pool -> shareOf(pool.getUsage())).max().orElse(0);
    }

    private static double shareOf(MemoryUsage usage) {
        return usage.getMax() > 0 ? (double) usage.getUsed() / usage.getMax() : 0;
    }

    synchronized void checkRoomForJobs() {
        if (usedShare.getAsDouble() <= (isFull ? FULL_ABOVE : COLLECT_ABOVE)) {
            isFull = false;
        } else if (!isFull || clock.instant().isAfter(nextCollection)) {
            collector.run();
            nextCollection = clock.instant().plus(BETWEEN_COLLECTIONS);
            isFull = usedShare.getAsDouble() > FULL_ABOVE;
        }
        if (isFull) {
            throw PbsError.SYSTEM
                    .saying("System error: the server's memory is full")
                    .advising("try again later; a manager can shorten job_history_duration, delete jobs,"
                            + " or give the server a larger -Xmx in MILLRACE_JAVA_OPTS");
        }
    }
}
