package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.registry.RegistryUnavailableException;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.port.PortClaims;
import org.millrace.server.registry.RegistryCheck;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.config.ServerConfig;
import org.millrace.tools.launcher.home.ClusterSettings;

/** Checks what a cluster needs from outside its home, before anything is started or remembered. */
public final class Preflight {
    private static final int PATIENCE_MS = 10_000;

    private Preflight() {}

    /** Each server's port. Only one that was asked for, which is the first server's, is insisted on. */
    public static List<Integer> ports(ClusterSettings settings, IntPredicate isRunning, PortClaims claims)
            throws IOException {
        List<Integer> ports = new ArrayList<>();
        for (int number = 1; number <= settings.servers(); number++) {
            int last = number <= settings.ports().size() ? settings.ports().get(number - 1) : 0;
            if (isRunning.test(number)) {
                ports.add(last);
            } else if (number == 1 && settings.demandedPort() != 0) {
                ports.add(demand(settings.demandedPort(), claims));
            } else {
                ports.add(claims.claimAny(PortClaims.Range.SERVERS, last));
            }
        }
        return ports;
    }

    private static int demand(int port, PortClaims claims) {
        try {
            claims.claim(port);
            return port;
        } catch (IOException taken) {
            throw new LaunchException("cannot listen on port %d (%s). Give another with --port, or --port 0 for any."
                    .formatted(port, taken.getMessage()));
        }
    }

    /** The client settings of the outside Kafka, if there is one. It answers, and so does any outside registry. */
    public static Optional<Properties> outsideServices(ClusterSettings settings) throws InterruptedException {
        if (settings.configFile().isPresent()) {
            return outsideServices(ServerConfig.read(settings.configFile().get()));
        }
        settings.schemaRegistry().ifPresent(url -> registry(url, "--schema-registry"));
        if (settings.bootstrap().isEmpty()) {
            return Optional.empty();
        }
        Properties client = new Properties();
        client.setProperty("bootstrap.servers", settings.bootstrap().get());
        kafka(client, "--bootstrap");
        requireOwnRegistry(client, settings.schemaRegistry());
        return Optional.of(client);
    }

    public static Optional<Properties> outsideServices(ServerConfig config) throws InterruptedException {
        config.schemaRegistry().ifPresent(url -> registry(url, "schema-registry in " + config.file()));
        if (config.kafka().isPresent()) {
            kafka(config.kafka().get(), "the kafka keys in " + config.file());
            requireOwnRegistry(config.kafka().get(), config.schemaRegistry());
        }
        return config.kafka();
    }

    private static void kafka(Properties client, String source) throws InterruptedException {
        String bootstrap = client.getProperty("bootstrap.servers");
        try (Admin admin = Admin.create(client)) {
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_MS))
                    .clusterId()
                    .get();
        } catch (ExecutionException | KafkaException failure) {
            if (failure.getCause() instanceof TimeoutException) {
                throw new LaunchException(
                        "no Kafka answers at " + bootstrap + ". Start it, or correct " + source + ".");
            }
            throw new LaunchException("cannot use the Kafka at %s (%s). Correct %s."
                    .formatted(bootstrap, LaunchException.describe(failure), source));
        }
    }

    /** A home remembers its registry, but a new server's home is empty. */
    private static void requireOwnRegistry(Properties client, Optional<URI> registry) {
        try (KafkaAccess kafka = new KafkaAccess(client)) {
            RegistryCheck.require(kafka, registry.orElse(null));
        }
    }

    private static void registry(URI url, String source) {
        try {
            new RegistryClient(url).requireAnswer();
        } catch (RegistryUnavailableException failure) {
            String cause = failure.getCause() == null ? "" : " (" + LaunchException.describe(failure) + ")";
            throw new LaunchException("%s%s. Start it, or correct %s.".formatted(failure.getMessage(), cause, source));
        }
    }
}
