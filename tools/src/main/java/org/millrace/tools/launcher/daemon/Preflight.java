package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.net.HttpURLConnection;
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

/** Checks what a cluster needs from outside its home, before anything is started or remembered. */
final class Preflight {
    private static final int PATIENCE_MS = 10_000;

    private Preflight() {}

    /** Each server's port. Only one that was asked for, which is the first server's, is insisted on. */
    static List<Integer> ports(ClusterSettings settings, IntPredicate isRunning) {
        List<Integer> ports = new ArrayList<>();
        for (int number = 1; number <= settings.servers(); number++) {
            int last = number <= settings.ports().size() ? settings.ports().get(number - 1) : 0;
            if (isRunning.test(number)) {
                ports.add(last);
            } else if (number == 1 && settings.demandedPort() != 0) {
                ports.add(demand(settings.demandedPort()));
            } else {
                ports.add(Ports.free(last, ports));
            }
        }
        return ports;
    }

    private static int demand(int port) {
        try {
            Ports.check(port);
            return port;
        } catch (IOException taken) {
            throw new LaunchException("cannot listen on port %d (%s). Give another with --port, or --port 0 for any."
                    .formatted(port, taken.getMessage()));
        }
    }

    /** The client settings of the outside Kafka, if there is one. It answers, and so does any outside registry. */
    static Optional<Properties> outsideServices(ClusterSettings settings) throws InterruptedException {
        settings.schemaRegistry().ifPresent(Preflight::registry);
        Optional<String> bootstrap = settings.bootstrap();
        return bootstrap.isPresent() ? Optional.of(kafka(bootstrap.get())) : Optional.empty();
    }

    private static Properties kafka(String bootstrap) throws InterruptedException {
        Properties client = new Properties();
        client.setProperty("bootstrap.servers", bootstrap);
        try (Admin admin = Admin.create(client)) {
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_MS))
                    .clusterId()
                    .get();
            return client;
        } catch (ExecutionException | KafkaException silence) {
            throw new LaunchException("no Kafka answers at " + bootstrap + ". Start it, or correct --bootstrap.");
        }
    }

    private static void registry(URI url) {
        try {
            URI subjects = URI.create(url.toString().replaceFirst("/*$", "/subjects"));
            HttpURLConnection request = (HttpURLConnection) subjects.toURL().openConnection();
            request.setConnectTimeout(PATIENCE_MS);
            request.setReadTimeout(PATIENCE_MS);
            int status = request.getResponseCode();
            request.disconnect();
            if (status != HttpURLConnection.HTTP_OK) {
                throw new IOException("HTTP status " + status);
            }
        } catch (IOException silence) {
            throw new LaunchException("no schema registry answers at %s (%s). Start it, or correct --schema-registry."
                    .formatted(url, LaunchException.describe(silence)));
        }
    }
}
