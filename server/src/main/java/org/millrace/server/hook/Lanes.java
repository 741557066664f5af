package org.millrace.server.hook;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.millrace.server.thread.DaemonThreads;

/**
 * The threads that wait for hooks. Work comes in lanes, such as one for each user. A lane gets only a few threads, and
 * lanes take turns, so hooks that hang for one user leave room for all others.
 */
final class Lanes implements AutoCloseable {
    private static final int THREADS = 32;
    private static final int THREADS_OF_A_LANE = 2;

    private static final class Lane {
        final Queue<Runnable> waiting = new ArrayDeque<>();
        int admitted;
    }

    private final Map<String, Lane> lanes = new HashMap<>();
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named("hooks"),
            new ThreadPoolExecutor.DiscardPolicy());

    Lanes() {
        threads.allowCoreThreadTimeOut(true);
    }

    <T> CompletableFuture<T> submit(String lane, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> enqueue(lane, task));
    }

    /** For work that ends by sending something. Its thread is free again before the answer comes. */
    <T> CompletableFuture<T> begin(String lane, Supplier<CompletableFuture<T>> work) {
        return CompletableFuture.completedFuture(work).thenComposeAsync(Supplier::get, task -> enqueue(lane, task));
    }

    private synchronized void enqueue(String name, Runnable task) {
        Lane lane = lanes.computeIfAbsent(name, absent -> new Lane());
        lane.waiting.add(task);
        admit(name, lane);
    }

    private synchronized void finished(String name, Lane lane) {
        lane.admitted--;
        admit(name, lane);
        if (lane.admitted == 0) {
            lanes.remove(name);
        }
    }

    private void admit(String name, Lane lane) {
        if (lane.admitted < THREADS_OF_A_LANE && !lane.waiting.isEmpty()) {
            Runnable task = lane.waiting.remove();
            lane.admitted++;
            threads.execute(() -> {
                try {
                    task.run();
                } finally {
                    finished(name, lane);
                }
            });
        }
    }

    /** Interrupts the threads, which then kill their hooks. */
    @Override
    public void close() {
        threads.shutdownNow();
        awaitEnd(threads);
    }

    static void awaitEnd(ExecutorService threads) {
        try {
            threads.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
