package org.millrace.agent.run;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent's threads: one loop that owns all state, and a few others for work that may wait. */
final class Workers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final int BACKGROUND_THREADS = 4;

    private final ScheduledExecutorService loop;
    private final ThreadPoolExecutor background;
    private final ExecutorService leisure;

    interface Task {
        void run() throws IOException;
    }

    Workers(String host) {
        loop = Executors.newSingleThreadScheduledExecutor(daemons("agent-" + host));
        background = new ThreadPoolExecutor(
                BACKGROUND_THREADS,
                BACKGROUND_THREADS,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                daemons("agent-" + host + "-work"));
        background.allowCoreThreadTimeOut(true);
        leisure = Executors.newCachedThreadPool(daemons("agent-" + host + "-wait"));
    }

    void onLoop(Task task) {
        submit(() -> loop.execute(() -> attempt(task)));
    }

    void onLoopAfter(long millis, Task task) {
        submit(() -> {
            Future<?> unused = loop.schedule(() -> attempt(task), millis, TimeUnit.MILLISECONDS);
        });
    }

    void inBackground(Task task) {
        submit(() -> background.execute(() -> attempt(task)));
    }

    /** For hooks and users' requests, which may wait for long and so have a thread each. However it ends, the loop goes on. */
    void atLeisure(Task task, Task thenOnLoop) {
        submit(() -> leisure.execute(() -> {
            attempt(task);
            onLoop(thenOnLoop);
        }));
    }

    /** One run's trouble must not stop the others. */
    static void attempt(Task task) {
        try {
            task.run();
        } catch (IOException | RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                LOG.warn("A step of the agent failed", e);
            }
        }
    }

    private static void submit(Runnable submission) {
        try {
            submission.run();
        } catch (RejectedExecutionException e) {
            LOG.trace("The agent is closed", e);
        }
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Waits, so that the next agent on the spool finds nobody writing to it. */
    @Override
    public void close() {
        loop.shutdownNow();
        background.shutdownNow();
        leisure.shutdownNow();
        try {
            loop.awaitTermination(10, TimeUnit.SECONDS);
            background.awaitTermination(10, TimeUnit.SECONDS);
            leisure.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
