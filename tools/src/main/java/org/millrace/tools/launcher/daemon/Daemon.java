package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The frame of a long-lived process: its lock, its log, and its parts, which stop in the opposite order to their start. */
public final class Daemon {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(25);

    /** Told how a start is going. */
    public interface Watcher {
        void progress(String step);

        void ready(String summary);
    }

    /** What a process is for. */
    public interface Purpose {
        /** Returns, with a line that says so, once the process serves. */
        String start(Daemon daemon) throws IOException, InterruptedException;
    }

    private final HomeFolder home;
    private final Member member;
    private final Watcher watcher;
    private final Logger log;
    private final Deque<AutoCloseable> newestPartFirst = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Void> stopWanted = new CompletableFuture<>();
    /** Whether the end of this process is the end of the cluster, so that commands need not wait for a restart. */
    private volatile boolean endsCluster;

    private Daemon(HomeFolder home, Member member, Watcher watcher) {
        this.home = home;
        this.member = member;
        this.watcher = watcher;
        DaemonLog.writeTo(home.log(member));
        this.log = LoggerFactory.getLogger(Daemon.class);
    }

    /** Returns when the process has been asked to stop. It must then exit, which stops the parts in order. */
    public static void run(HomeFolder home, Member member, Watcher watcher, Purpose purpose) {
        start(home, member, watcher, purpose).awaitStop();
    }

    public static Daemon start(HomeFolder home, Member member, Watcher watcher, Purpose purpose) {
        Daemon daemon = new Daemon(home, member, watcher);
        try {
            daemon.keep(HomeLock.acquire(home, member));
            Runtime.getRuntime().addShutdownHook(new Thread(daemon::stop, "stop"));
            String summary = purpose.start(daemon);
            daemon.log.info("{}", summary);
            watcher.ready(summary);
        } catch (LaunchException refusal) {
            throw refusal;
        } catch (IOException | InterruptedException | RuntimeException | LinkageError failure) {
            daemon.log.error("Cannot start", failure);
            throw new LaunchException(
                    "cannot start: " + LaunchException.describe(failure) + ". The log is " + home.log(member) + ".");
        }
        return daemon;
    }

    public void awaitStop() {
        try {
            stopWanted.join();
        } catch (CompletionException fault) {
            endsCluster = false;
            log.error("Stopping after a fault", fault.getCause());
            throw new LaunchException("the server has failed", fault);
        }
    }

    public HomeFolder home() {
        return home;
    }

    public Member member() {
        return member;
    }

    public <T extends AutoCloseable> T keep(T part) {
        newestPartFirst.addFirst(part);
        return part;
    }

    public <T> T part(Class<T> type) {
        return newestPartFirst.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    public void progress(String step) {
        log.info("{}", step);
        watcher.progress(step);
    }

    public void endsCluster(boolean ends) {
        endsCluster = ends;
    }

    /** A manager wants the cluster down. */
    void stopCluster() {
        endsCluster = true;
        stopWanted.complete(null);
    }

    void fail(Throwable fault) {
        stopWanted.completeExceptionally(fault);
    }

    /** For one of several processes, which all stop once any of them has marked the cluster as down. */
    public void stopWithCluster() {
        if (home.isExpectedUp()) {
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::stopWithCluster);
        } else {
            stopWanted.complete(null);
        }
    }

    private void stop() {
        log.info("Stopping");
        // All that was answered is on disk, so a part that hangs may be cut short.
        CompletableFuture.delayedExecutor(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
        if (endsCluster) {
            newestPartFirst.addFirst(home::expectDown);
        }
        for (AutoCloseable part : newestPartFirst) {
            try {
                part.close();
            } catch (Exception failure) {
                log.warn("A part did not stop cleanly", failure);
            }
        }
        log.info("Stopped");
    }
}
