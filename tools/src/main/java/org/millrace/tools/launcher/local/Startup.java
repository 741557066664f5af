package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;
import org.millrace.tools.launcher.home.StopSignals;

/** Starts a cluster on this machine, in one process or in many, as its settings say. */
public record Startup(HomeFolder home, ClusterSettings settings, Daemon.Watcher watcher) {
    /** Returns once a job can be submitted. */
    public void inBackground() throws IOException, InterruptedException {
        if (settings.isSplit()) {
            home.prepare();
            new SplitCluster(home, settings).start(watcher);
        } else {
            prepareForOneProcess();
            watcher.ready(BackgroundDaemon.launch(home, Member.WHOLE, settings).awaitReady(watcher::progress));
        }
    }

    /** Returns when the cluster has been asked to stop. The process must then exit. */
    public void inForeground() throws IOException, InterruptedException {
        if (!settings.isSplit()) {
            prepareForOneProcess();
            Daemon.run(home, Member.WHOLE, watcher, new WholeCluster(settings));
            return;
        }
        inBackground();
        Thread onSignal = new Thread(this::stopAll, "stop");
        Runtime.getRuntime().addShutdownHook(onSignal);
        HomeLock.awaitFree(home, Duration.ofNanos(Long.MAX_VALUE));
        if (home.isExpectedUp()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
            throw new LaunchException("every process of the cluster has died. The logs are in " + home.logs() + ".");
        }
    }

    void prepareForOneProcess() throws IOException {
        if (!HomeLock.awaitFree(home, HomeLock.HANDOVER)) {
            throw HomeLock.inUse(home);
        }
        home.prepare();
    }

    private void stopAll() {
        try {
            StopSignals.stopAll(home);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
