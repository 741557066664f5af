package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.util.function.Consumer;
import org.millrace.server.Server;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.Member;

/** A whole cluster inside a command that goes on to use it. It stops when the process exits. */
public final class OwnCluster {
    private final Daemon daemon;

    private OwnCluster(Daemon daemon) {
        this.daemon = daemon;
    }

    /** @param afterStop closed once the cluster has stopped */
    public static OwnCluster start(
            HomeFolder home, ClusterSettings settings, Consumer<String> progress, AutoCloseable afterStop)
            throws IOException {
        Daemon.Watcher watcher = new Daemon.Watcher() {
            @Override
            public void progress(String step) {
                progress.accept(step);
            }

            @Override
            public void ready(String summary) {}
        };
        home.checkBelongsTo(LocalAccounts.ownName());
        new Startup(home, settings, watcher).prepareForOneProcess();
        return new OwnCluster(Daemon.start(home, Member.WHOLE, watcher, daemon -> {
            daemon.keep(afterStop);
            return new WholeCluster(settings).start(daemon);
        }));
    }

    public Server server() {
        return daemon.part(Server.class);
    }

    /** The part is closed before the server is. */
    public <T extends AutoCloseable> T keep(T part) {
        return daemon.keep(part);
    }

    /** Returns when a manager has asked the cluster to stop. */
    public void awaitStop() {
        daemon.awaitStop();
    }
}
