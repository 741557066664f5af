package org.millrace.server.gateway;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.status.Status;
import org.millrace.projections.Listener;

/** Lets callers sleep until a job changes. */
final class JobWaits implements Listener {
    private final Map<Long, Set<Semaphore>> waiting = new ConcurrentHashMap<>();

    /** Looks at the job now and after each change, until the look is satisfied or the time is up. */
    Status await(long job, Supplier<Status> look, Predicate<Status> satisfied, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        Semaphore changes = new Semaphore(0);
        waiting.compute(job, (number, others) -> {
            Set<Semaphore> all = others == null ? ConcurrentHashMap.newKeySet() : others;
            all.add(changes);
            return all;
        });
        try {
            Status status = look.get();
            while (!satisfied.test(status)
                    && changes.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    && System.nanoTime() < deadline) {
                changes.drainPermits();
                status = look.get();
            }
            return status;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw PbsError.UNAVAILABLE.exception();
        } finally {
            waiting.computeIfPresent(job, (number, all) -> all.remove(changes) && all.isEmpty() ? null : all);
        }
    }

    @Override
    public void jobChanged(JobId job) {
        waiting.getOrDefault(job.number(), Set.of()).forEach(Semaphore::release);
    }
}
