package org.millrace.server.kafka;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.NetworkException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How many copies a Kafka cluster can keep, and keeps of its own log of transactions.
 *
 * @param brokers those that are alive
 * @param defaults a broker's configuration, which is empty if Kafka does not show it
 */
record Replication(int brokers, Config defaults) {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);
    private static final String TRANSACTION_REPLICAS = "transaction.state.log.replication.factor";
    private static final String TRANSACTION_COPIES = "transaction.state.log.min.isr";
    private static final int ENOUGH_REPLICAS = 3;
    private static final int ENOUGH_COPIES = 2;
    private static final int ANSWER_MILLIS = 3000;

    static Replication of(Admin admin) {
        List<Node> brokers =
                List.copyOf(KafkaAccess.await(admin.describeCluster().nodes()));
        if (brokers.isEmpty()) {
            throw new NetworkException("no broker has joined yet");
        }
        // A broker that has just died is still listed, so the next try should ask another.
        Node anyOne = brokers.get(ThreadLocalRandom.current().nextInt(brokers.size()));
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, anyOne.idString());
        DescribeConfigsOptions briefly = new DescribeConfigsOptions().timeoutMs(ANSWER_MILLIS);
        try {
            return new Replication(
                    brokers.size(),
                    KafkaAccess.await(admin.describeConfigs(List.of(broker), briefly)
                                    .all())
                            .getOrDefault(broker, new Config(List.of())));
        } catch (ClusterAuthorizationException hidden) {
            LOG.warn("The brokers' settings are not checked, for want of DescribeConfigs on the Kafka cluster");
            return new Replication(brokers.size(), new Config(List.of()));
        }
    }

    /** For a new topic. The transaction log's count tells of brokers that are down just now. */
    int replicas() {
        int known = Math.max(brokers, number(TRANSACTION_REPLICAS).orElse(1));
        return Math.max(
                Math.min(ENOUGH_REPLICAS, known),
                number("default.replication.factor").orElse(1));
    }

    /** The brokers that must hold a record before it counts as stored. */
    int copies() {
        return Math.min(ENOUGH_COPIES, replicas());
    }

    /** A commit is decided in the transaction log, so it is no safer than that. */
    List<String> faults() {
        boolean isWeak = number(TRANSACTION_REPLICAS).orElse(copies()) < copies()
                || number(TRANSACTION_COPIES).orElse(copies()) < copies();
        if (!isWeak) {
            return List.of();
        }
        return List.of(("Kafka may keep a commit on one broker only, and lose it with that broker. On every broker set "
                        + "%s=%d and %s=%d. If the topic __transaction_state exists, give it as many replicas with "
                        + "kafka-reassign-partitions.sh, and min.insync.replicas=%4$d with kafka-configs.sh.")
                .formatted(TRANSACTION_REPLICAS, replicas(), TRANSACTION_COPIES, copies()));
    }

    String tooFewBrokers() {
        return ("topics need %d brokers, and Kafka has %d. Start the others, or lower default.replication.factor, "
                        + "offsets.topic.replication.factor, %s and %s on the brokers.")
                .formatted(replicas(), brokers, TRANSACTION_REPLICAS, TRANSACTION_COPIES);
    }

    private Optional<Integer> number(String setting) {
        return Optional.ofNullable(defaults.get(setting))
                .map(ConfigEntry::value)
                .map(Integer::valueOf);
    }
}
