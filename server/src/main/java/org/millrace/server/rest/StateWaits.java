package org.millrace.server.rest;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.projections.Listener;
import org.millrace.server.http.Seats;
import org.millrace.server.thread.DaemonThreads;

/** Requests that wait for a job to reach a state. They share one thread, which works only when their jobs change. */
final class StateWaits implements Listener, AutoCloseable {
    /** The states in the order in which a job passes them. Within one stage it may go back and forth. */
    private static final List<String> STAGES = List.of("HQTW", "BRSU", "E", "FMX");

    private static final int MOST = 10_000;
    private static final int MOST_OF_ONE_USER = 2000;

    private final Map<Long, Set<Wait>> byJob = new ConcurrentHashMap<>();
    private final Seats seats = new Seats("waits for jobs", MOST, MOST_OF_ONE_USER);
    private final ScheduledThreadPoolExecutor looks = new ScheduledThreadPoolExecutor(
            1, DaemonThreads.named("job-waits"), new ThreadPoolExecutor.DiscardPolicy());

    private final class Wait {
        private final CompletableFuture<Void> over = new CompletableFuture<>();
        private final AtomicBoolean lookDue = new AtomicBoolean();
        private final BooleanSupplier isReached;

        Wait(BooleanSupplier isReached) {
            this.isReached = isReached;
        }

        void lookSoon() {
            if (lookDue.compareAndSet(false, true)) {
                looks.execute(this::look);
            }
        }

        private void look() {
            lookDue.set(false);
            try {
                if (isReached.getAsBoolean()) {
                    over.complete(null);
                }
            } catch (RuntimeException failure) {
                over.completeExceptionally(failure);
            }
        }
    }

    StateWaits() {
        looks.setRemoveOnCancelPolicy(true);
    }

    /** Whether a job in a given state is in one of these, has gone past them all, or has finished. */
    static Predicate<String> reached(String letters) {
        String known = String.join("", STAGES);
        if (!letters.matches("[" + known + "]+")) {
            throw Parameters.illegal("wait", "write letters from " + known + ", such as R or F");
        }
        int last = letters.chars().map(StateWaits::stageOf).max().orElseThrow();
        return state -> {
            int stage = stageOf(state.charAt(0));
            // An array's B is its R.
            boolean runs = state.equals("B") && letters.contains("R");
            return letters.contains(state) || runs || stage > last || stage == STAGES.size() - 1;
        };
    }

    private static int stageOf(int letter) {
        return IntStream.range(0, STAGES.size())
                .filter(stage -> STAGES.get(stage).indexOf(letter) >= 0)
                .findFirst()
                .orElse(0);
    }

    /** Completes when the test passes or the time is up. */
    CompletableFuture<Void> until(Identity caller, long job, BooleanSupplier isReached, Duration timeout) {
        seats.take(caller.user(), Duration.ZERO);
        Wait wait = new Wait(isReached);
        byJob.compute(job, (number, others) -> {
            Set<Wait> all = others == null ? ConcurrentHashMap.newKeySet() : others;
            all.add(wait);
            return all;
        });
        wait.lookSoon();
        Future<?> alarm = looks.schedule(() -> wait.over.complete(null), timeout.toMillis(), TimeUnit.MILLISECONDS);
        return wait.over.whenComplete((nothing, failure) -> {
            alarm.cancel(false);
            byJob.computeIfPresent(job, (number, all) -> all.remove(wait) && all.isEmpty() ? null : all);
            seats.giveBack(caller.user());
        });
    }

    @Override
    public void jobChanged(JobId job) {
        byJob.getOrDefault(job.number(), Set.of()).forEach(Wait::lookSoon);
    }

    @Override
    public void close() {
        looks.shutdownNow();
        PbsException stopping = PbsError.UNAVAILABLE.exception().advising("the server is stopping");
        byJob.values().forEach(waits -> waits.forEach(wait -> wait.over.completeExceptionally(stopping)));
    }
}
