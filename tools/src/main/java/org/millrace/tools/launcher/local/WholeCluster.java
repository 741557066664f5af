package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.util.Optional;
import java.util.Properties;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.server.port.PortClaims;
import org.millrace.tools.launcher.daemon.Counts;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.Preflight;
import org.millrace.tools.launcher.daemon.ServerHost;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;

/** A whole cluster in one process: the broker, the server, the local nodes' agents and the command host. */
public record WholeCluster(ClusterSettings settings) implements Daemon.Purpose {
    @Override
    public String start(Daemon daemon) throws IOException, InterruptedException {
        daemon.endsCluster(!daemon.home().isExpectedUp());
        try (PortClaims claims = new PortClaims()) {
            return start(daemon, settings.listeningOn(Preflight.ports(settings, number -> false, claims)));
        }
    }

    private String start(Daemon daemon, ClusterSettings placed) throws IOException, InterruptedException {
        HomeFolder home = daemon.home();
        Optional<Properties> outsideKafka = Preflight.outsideServices(placed);
        // An outside Kafka may turn out to hold another cluster, whose name must then still be free to take.
        if (outsideKafka.isEmpty()) {
            home.remember(settings);
        }
        home.expectUp();
        ServerHost host = ServerHost.start(daemon, placed, outsideKafka.orElseGet(() -> startBroker(daemon)));
        home.remember(placed);
        daemon.progress("Starting the local nodes");
        LocalNodes nodes =
                daemon.keep(new LocalNodes(home, placed, host.server().agents()));
        nodes.startAll();
        host.open(nodes::restart);
        daemon.endsCluster(true);
        return "Cluster %s is up in %s, with %s."
                .formatted(placed.name(), home.root(), Counts.of(placed.nodes().size(), "local node"));
    }

    private static Properties startBroker(Daemon daemon) {
        daemon.progress("Starting the broker");
        return daemon.keep(EmbeddedBroker.start(daemon.home().broker())).clientSettings();
    }
}
