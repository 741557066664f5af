package org.millrace.tools.launcher.site;

import java.io.IOException;
import java.util.Optional;
import java.util.Properties;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.config.ServerConfig;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.daemon.Preflight;
import org.millrace.tools.launcher.daemon.ServerHost;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;

/** A server on a host of its own, with the embedded broker unless its config names a Kafka. */
public record SiteServer(ServerConfig config) implements Daemon.Purpose {
    @Override
    public String start(Daemon daemon) throws IOException, InterruptedException {
        HomeFolder home = daemon.home();
        daemon.endsCluster(!home.isExpectedUp());
        ClusterSettings settings = ClusterSettings.of(config);
        refuseToStrandData(home);
        Optional<Properties> outsideKafka = Preflight.outsideServices(config);
        // An outside Kafka may turn out to hold another cluster, whose name must then still be free to take.
        if (outsideKafka.isEmpty()) {
            home.remember(settings);
        }
        home.expectUp();
        Properties kafka = outsideKafka.orElseGet(() -> {
            daemon.progress("Starting the broker");
            return daemon.keep(EmbeddedBroker.start(home.broker())).clientSettings();
        });
        ServerHost host = ServerHost.start(daemon, settings, kafka, config.port());
        home.remember(settings);
        host.open(node -> {
            throw new LaunchException("this server has no local nodes. Restart `millrace agent` on " + node + ".");
        });
        // A signal may well be a restart, which commands should wait out.
        daemon.endsCluster(false);
        return "Server %s of cluster %s is up at %s."
                .formatted(host.instance().id(), config.name(), host.server().url());
    }

    private void refuseToStrandData(HomeFolder home) throws IOException {
        Properties remembered = home.rememberedSettings();
        if (remembered.isEmpty()) {
            return;
        }
        ClusterSettings last = new ClusterSettings(remembered);
        if (last.configFile().isEmpty() && HomeLock.holders(home).size() > 1) {
            throw HomeLock.inUse(home);
        }
        if (!last.name().equals(config.name())) {
            throw mismatch(home, "name", "is named " + last.name());
        }
        if (!last.layout().equals(config.layout())) {
            throw mismatch(home, "job-shards", "has " + last.layout().jobShards() + " job shards");
        }
        if (last.bootstrap().isPresent() != config.kafka().isPresent()) {
            String kafka = last.bootstrap().map(at -> "the Kafka at " + at).orElse("the embedded broker");
            throw mismatch(home, "kafka.bootstrap.servers", "keeps its data in " + kafka);
        }
        if (last.schemaRegistry().isPresent() != config.schemaRegistry().isPresent()) {
            String registry = last.schemaRegistry()
                    .map(RegistryClient::withoutCredentials)
                    .orElse("the built-in registry");
            throw mismatch(home, "schema-registry", "keeps its schemas in " + registry);
        }
    }

    private LaunchException mismatch(HomeFolder home, String key, String fact) {
        return new LaunchException(
                "the cluster in %s %s. Correct %s in %s, or set home to another folder for a new cluster."
                        .formatted(home.root(), fact, key, config.file()));
    }
}
