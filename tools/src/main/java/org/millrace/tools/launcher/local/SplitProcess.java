package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.Route;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.Preflight;
import org.millrace.tools.launcher.daemon.ServerHost;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;
import org.millrace.tools.launcher.home.Polling;
import org.millrace.tools.node.RemoteGateway;

/** One process of a cluster whose broker, servers and agents each have their own. */
record SplitProcess(ClusterSettings settings) implements Daemon.Purpose {
    private static final Duration TIME_FOR_SERVERS_TO_STOP = Duration.ofSeconds(15);

    @Override
    public String start(Daemon daemon) throws IOException, InterruptedException {
        daemon.stopWithCluster();
        switch (daemon.member().part()) {
            case BROKER -> startBroker(daemon);
            case SERVER -> startServer(daemon);
            case AGENT -> startAgent(daemon);
            case WHOLE -> throw new IllegalArgumentException("a whole cluster is not one of its processes");
        }
        return daemon.member() + " is up.";
    }

    private void startBroker(Daemon daemon) throws IOException {
        HomeFolder home = daemon.home();
        daemon.progress("Starting the broker");
        home.shareBrokerAccess(daemon.keep(EmbeddedBroker.start(home.broker())).clientSettings());
        // Servers need the broker to stop cleanly.
        daemon.keep(
                () -> Polling.until(TIME_FOR_SERVERS_TO_STOP, () -> home.isExpectedUp() || !isAnyServerRunning(home)));
    }

    private static boolean isAnyServerRunning(HomeFolder home) throws IOException {
        for (Member member : new ClusterSettings(home.rememberedSettings()).members()) {
            if (member.part() == Member.Part.SERVER
                    && HomeLock.holder(home, member).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private void startServer(Daemon daemon) throws IOException, InterruptedException {
        HomeFolder home = daemon.home();
        Optional<Properties> outsideKafka = Preflight.outsideServices(settings);
        ServerHost.start(daemon, settings, outsideKafka.isPresent() ? outsideKafka.get() : home.brokerAccess())
                .open(node -> new SplitCluster(home, settings).restartAgent(node));
    }

    private void startAgent(Daemon daemon) throws IOException, InterruptedException {
        Courier servers = daemon.keep(new Courier(Route.to(daemon.home().shared())));
        daemon.keep(new LocalNodes(daemon.home(), settings, new RemoteGateway(servers)))
                .restart(daemon.member().name());
    }
}
