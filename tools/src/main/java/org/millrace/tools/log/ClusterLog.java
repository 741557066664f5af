package org.millrace.tools.log;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;

/** A way straight to a cluster's topics. */
record ClusterLog(KafkaAccess kafka, Wire wire) implements AutoCloseable {
    static final Layout LAYOUT = Layout.DEFAULT;

    /** With the settings that the daemon gives to managers, and to nobody else. */
    static ClusterLog of(LocalCluster cluster) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader(cluster.ask(ControlSocket.Request.KAFKA_CONFIG, "java")));
        URI registry = URI.create((String) settings.remove("schema.registry.url"));
        return new ClusterLog(new KafkaAccess(settings), new Wire(new RegistryClient(registry)));
    }

    List<ShardId> shards() {
        return Owners.shardsIn(kafka, LAYOUT);
    }

    @Override
    public void close() {
        kafka.close();
    }
}
