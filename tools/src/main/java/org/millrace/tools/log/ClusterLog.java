package org.millrace.tools.log;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.registry.HostedRegistry;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.ClusterSettings;

/** A way straight to a cluster's topics. It needs no server, even for the registry that servers host. */
public record ClusterLog(
        KafkaAccess kafka,
        Wire wire,
        Layout layout,
        Properties client,
        @Nullable HostedRegistry hosted) implements AutoCloseable {
    static final String REGISTRY = "schema.registry.url";

    /** With the settings that a server gives to managers, and to nobody else. */
    public static ClusterLog of(LocalCluster cluster) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader(cluster.ask(ControlSocket.Request.KAFKA_CONFIG, "java")));
        return of(settings);
    }

    /** For {@link org.millrace.tools.launcher.local.Maintenance}, which has no server to ask. */
    public static ClusterLog of(Properties client, ClusterSettings cluster) {
        Properties settings = new Properties();
        settings.putAll(client);
        cluster.schemaRegistry().ifPresent(url -> settings.setProperty(REGISTRY, url.toString()));
        return of(settings);
    }

    /** @param settings as {@code millrace kafka-config --java} prints them */
    public static ClusterLog of(Properties settings) {
        Properties client = new Properties();
        client.putAll(settings);
        String outside = (String) client.remove(REGISTRY);
        KafkaAccess kafka = new KafkaAccess(client);
        Layout layout = Owners.layoutIn(kafka);
        TopicPartition schemas = new TopicPartition(Topics.SCHEMAS, 0);
        if (outside != null && kafka.stableOffsets(List.of(schemas)).getOrDefault(schemas, 0L) == 0) {
            return new ClusterLog(kafka, new Wire(new RegistryClient(URI.create(outside))), layout, client, null);
        }
        HostedRegistry hosted = new HostedRegistry(kafka);
        return new ClusterLog(kafka, new Wire(hosted), layout, client, hosted);
    }

    List<ShardId> shards() {
        return Owners.shardsIn(kafka, layout);
    }

    @Override
    public void close() {
        if (hosted != null) {
            hosted.close();
        }
        kafka.close();
    }
}
