package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.Preflight;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;

/** Runs work that needs a cluster's Kafka and files, and no server. The cluster is left up or down as it was found. */
public final class Maintenance {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    @FunctionalInterface
    public interface Work {
        void run(Properties kafka, ClusterSettings settings) throws IOException;
    }

    @FunctionalInterface
    interface Stage {
        void run() throws IOException, InterruptedException;
    }

    private Maintenance() {}

    /** Refuses a home that has no cluster, or another account's. */
    public static ClusterSettings settingsOf(HomeFolder home) {
        home.checkBelongsTo(LocalAccounts.ownName());
        Properties remembered = home.rememberedSettings();
        if (remembered.isEmpty()) {
            throw new LaunchException("there is no cluster in " + home.root() + ".");
        }
        return new ClusterSettings(remembered);
    }

    public static void run(HomeFolder home, Daemon.Watcher watcher, Work work)
            throws IOException, InterruptedException {
        run(home, settingsOf(home), watcher, work);
    }

    /** For work that may give the home these settings. */
    public static void run(HomeFolder home, ClusterSettings settings, Daemon.Watcher watcher, Work work)
            throws IOException, InterruptedException {
        home.prepare();
        boolean isOursToRestart = settings.configFile().isEmpty();
        if (!isOursToRestart && HomeLock.holder(home, Member.WHOLE).isPresent()) {
            throw new LaunchException("stop `millrace server` first, on every host. Running jobs go on.");
        }
        if (isOursToRestart && !HomeLock.holders(home).isEmpty()) {
            stop(home, watcher);
            thenRestart(
                    () -> runLocked(home, settings, work),
                    () -> new Startup(home, settingsOf(home), watcher).inBackground());
        } else {
            runLocked(home, settings, work);
        }
    }

    /** Restarts even if the work has failed, and tells of each failure. */
    static void thenRestart(Stage work, Stage restart) throws IOException, InterruptedException {
        try {
            work.run();
        } catch (IOException | RuntimeException failure) {
            restartOrSay(LaunchException.describe(failure) + "\nBesides, the cluster did not start again", restart);
            throw failure;
        }
        restartOrSay("the work is done, but the cluster did not start again", restart);
    }

    private static void restartOrSay(String otherwise, Stage restart) throws InterruptedException {
        try {
            restart.run();
        } catch (IOException | RuntimeException failure) {
            throw new LaunchException(otherwise, failure);
        }
    }

    private static void runLocked(HomeFolder home, ClusterSettings settings, Work work)
            throws IOException, InterruptedException {
        HomeLock lock = HomeLock.acquire(home, Member.WHOLE);
        try (lock) {
            withKafka(home, settings, work);
        }
    }

    private static void stop(HomeFolder home, Daemon.Watcher watcher) throws IOException {
        watcher.progress("Stopping the cluster. Running jobs go on");
        if (ControlSocket.ask(home, ControlSocket.Request.DOWN, "", TIME_TO_STOP)
                        .isEmpty()
                || !HomeLock.awaitFree(home, TIME_TO_STOP)) {
            throw new LaunchException("the daemon does not answer. Run `millrace down`, and then this again.");
        }
        // Commands wait for the restart instead of failing.
        home.expectUp();
    }

    private static void withKafka(HomeFolder home, ClusterSettings settings, Work work)
            throws IOException, InterruptedException {
        Optional<Properties> outsideKafka = Preflight.outsideServices(settings);
        if (outsideKafka.isPresent()) {
            work.run(outsideKafka.get(), settings);
            return;
        }
        try (EmbeddedBroker broker = EmbeddedBroker.start(home.broker())) {
            work.run(broker.clientSettings(), settings);
        }
    }
}
