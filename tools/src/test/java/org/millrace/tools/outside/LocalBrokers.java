package org.millrace.tools.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.millrace.server.kafka.KafkaAccess;

/**
 * A Kafka cluster that Millrace did not start, in the test's process and on loopback. It keeps Kafka's defaults, such as
 * a week's retention and one replica. The first broker is also the controller.
 */
final class LocalBrokers implements AutoCloseable {
    private final List<KafkaRaftServer> running = new ArrayList<>();
    private final List<String> addresses = new ArrayList<>();

    LocalBrokers(Path folder, int count) throws Exception {
        String clusterId = Uuid.randomUuid().toString();
        String controller = freeAddress();
        for (int id = 1; id <= count; id++) {
            Path log = folder.resolve("broker-" + id);
            String address = freeAddress();
            Properties settings = common(count);
            settings.putAll(Map.of(
                    "node.id",
                    Integer.toString(id),
                    "log.dirs",
                    log.toString(),
                    "controller.quorum.voters",
                    "1@" + controller,
                    "process.roles",
                    id == 1 ? "broker,controller" : "broker",
                    "listeners",
                    "PLAINTEXT://" + address + (id == 1 ? ",CONTROLLER://" + controller : "")));
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(id)
                    .setClusterId(clusterId)
                    .addDirectory(log.toString())
                    .setMetadataLogDirectory(log.toString())
                    .setControllerListenerName("CONTROLLER")
                    .run();
            KafkaRaftServer broker = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
            broker.startup();
            running.add(broker);
            addresses.add(address);
        }
    }

    private static Properties common(int count) {
        String replicas = Integer.toString(Math.min(3, count));
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "controller.listener.names", "CONTROLLER",
                "offsets.topic.replication.factor", replicas,
                "offsets.topic.num.partitions", "2",
                "transaction.state.log.replication.factor", replicas,
                "transaction.state.log.min.isr", Integer.toString(Math.min(2, count)),
                "transaction.state.log.num.partitions", "2",
                "log.cleaner.dedupe.buffer.size", "8388608"));
        return settings;
    }

    private static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }

    String bootstrap() {
        return String.join(",", addresses);
    }

    KafkaAccess connect() {
        Properties client = new Properties();
        client.setProperty("bootstrap.servers", bootstrap());
        return new KafkaAccess(client);
    }

    void stopLast() {
        KafkaRaftServer broker = running.remove(running.size() - 1);
        broker.shutdown();
        broker.awaitShutdown();
    }

    @Override
    public void close() {
        while (!running.isEmpty()) {
            stopLast();
        }
    }
}
