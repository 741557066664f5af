package org.millrace.tools.faults.site;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;

/** A Kafka cluster from the jars that Millrace ships. Every broker is also a controller. */
final class Brokers {
    private static final int PORT = 9092;
    private static final int CONTROLLER_PORT = 9093;

    /** Brokers give up on each other in 5 s, not 30. The rest makes three of them fit a small machine. */
    private static final String SETTINGS = """
            process.roles=broker,controller
            controller.listener.names=CONTROLLER
            auto.create.topics.enable=false
            request.timeout.ms=5000
            replica.socket.timeout.ms=5000
            socket.connection.setup.timeout.ms=3000
            socket.connection.setup.timeout.max.ms=5000
            offsets.topic.num.partitions=3
            transaction.state.log.num.partitions=3
            group.initial.rebalance.delay.ms=0
            log.index.size.max.bytes=1048576
            log.cleaner.dedupe.buffer.size=8388608
            num.network.threads=1
            num.io.threads=2
            background.threads=2
            group.coordinator.threads=1
            """;

    private final List<Host> hosts;
    private final String clusterId = Uuid.randomUuid().toString();
    private final Admin admin;

    Brokers(List<Host> hosts) {
        this.hosts = hosts;
        admin = Admin.create(
                Map.of("bootstrap.servers", bootstrap(), "request.timeout.ms", 3000, "default.api.timeout.ms", 3000));
    }

    String bootstrap() {
        return hosts.stream().map(host -> host.address() + ":" + PORT).collect(Collectors.joining(","));
    }

    /** Formats the host's disk, and returns the broker's configuration. */
    String install(Host host) throws Exception {
        String data = host.disk().resolve("kafka").toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(idOf(host))
                .setClusterId(clusterId)
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .setControllerListenerName("CONTROLLER")
                .run();
        String voters = hosts.stream()
                .map(voter -> idOf(voter) + "@" + voter.address() + ":" + CONTROLLER_PORT)
                .collect(Collectors.joining(","));
        return SETTINGS + """
                node.id=%d
                log.dirs=%s
                controller.quorum.voters=%s
                listeners=PLAINTEXT://%4$s:%5$d,CONTROLLER://%4$s:%6$d
                """.formatted(idOf(host), data, voters, host.address(), PORT, CONTROLLER_PORT);
    }

    private int idOf(Host host) {
        return hosts.indexOf(host) + 1;
    }

    /** Whether every broker is up and every replica in sync, so that the cluster can stand another fault. */
    boolean areWhole() throws InterruptedException {
        try {
            Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(true))
                    .names()
                    .get();
            return admin.describeCluster().nodes().get().size() == hosts.size()
                    && admin.describeTopics(topics).allTopicNames().get().values().stream()
                            .flatMap(topic -> topic.partitions().stream())
                            .allMatch(partition -> partition.isr().size()
                                    == partition.replicas().size());
        } catch (ExecutionException notYet) {
            return false;
        }
    }

    /** Kafka does this every five minutes. Without it, a broker that has failed leads nothing when it next fails. */
    void spreadLeaders() throws InterruptedException {
        try {
            admin.electLeaders(ElectionType.PREFERRED, null).partitions().get();
        } catch (ExecutionException failure) {
            System.out.println("Leaders stay where they are: " + failure.getCause());
        }
    }
}
