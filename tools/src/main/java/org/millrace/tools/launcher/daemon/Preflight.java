package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;

/** Checks what a cluster needs from outside its home, before anything is started or remembered. */
final class Preflight {
    private static final int PATIENCE_MS = 10_000;

    private Preflight() {}

    /** The port to listen on. Only a port that was asked for is insisted on. */
    static int port(ClusterSettings settings) {
        int port = settings.demandedPort();
        if (port == 0) {
            return Ports.free(settings.lastPort(), List.of());
        }
        try {
            Ports.check(port);
            return port;
        } catch (IOException taken) {
            throw new LaunchException("cannot listen on port %d (%s). Give another with --port, or --port 0 for any."
                    .formatted(port, taken.getMessage()));
        }
    }

    /** The client settings for an outside Kafka that answers. */
    static Properties kafka(String bootstrap) throws InterruptedException {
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

    static void registry(URI url) {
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
