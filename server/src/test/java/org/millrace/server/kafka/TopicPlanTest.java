package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.schemas.envelope.Layout;

class TopicPlanTest {
    private static final Replication THREE_BROKERS = kafka(3, 3, 2, 1);
    private static final String EVENTS = "millrace.jobs.events";
    private static final String CHANGELOG = "millrace.owners-jobs-changelog";

    @ParameterizedTest
    @CsvSource({"1, 1, 1, 1, 1", "2, 2, 1, 2, 2", "3, 3, 1, 3, 2", "9, 3, 1, 3, 2", "1, 3, 1, 3, 2", "6, 3, 4, 4, 2"})
    void replicasFollowTheClusterEvenWhileBrokersAreDown(
            int alive, int ofTransactions, int byDefault, int replicas, String copies) {
        for (String topic : List.of(EVENTS, CHANGELOG)) {
            NewTopic made = plan(topic).toNewTopic(kafka(alive, ofTransactions, 2, byDefault));

            assertThat((int) made.replicationFactor()).isEqualTo(replicas);
            assertThat(made.configs()).containsEntry("min.insync.replicas", copies);
            assertThat(made.configs().containsKey("flush.messages")).isEqualTo(replicas == 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "retention.ms, 604800000, -1",
        "retention.bytes, 1000000, -1",
        "cleanup.policy, compact, delete",
        "min.insync.replicas, 1, 2",
        "unclean.leader.election.enable, true, false",
        "max.message.bytes, 100000, 1048588"
    })
    void aSettingThatLosesEventsIsNamedWithItsFix(String setting, String bad, String good) {
        assertThat(faults(EVENTS, 16, 3, Map.of(setting, bad)))
                .singleElement()
                .asString()
                .contains(setting + "=" + bad)
                .endsWith("--topic " + EVENTS + " --add-config " + setting + "=" + good + "`.");
    }

    @Test
    void aChangelogMustNotExpire() {
        assertThat(faults(CHANGELOG, 16, 3, Map.of("cleanup.policy", "compact,delete")))
                .singleElement()
                .asString()
                .endsWith("cleanup.policy=compact`.");
    }

    @Test
    void aStricterTopicPasses() {
        assertThat(faults(EVENTS, 16, 5, Map.of("min.insync.replicas", "3", "max.message.bytes", "9000000")))
                .isEmpty();
    }

    @Test
    void anotherShardCountAndALoneReplicaAreRefused() {
        assertThat(faults(EVENTS, 17, 1, Map.of()))
                .satisfiesExactly(
                        fault -> assertThat(fault).contains("17 partitions and must have 16"),
                        fault -> assertThat(fault).contains("Give it 3 replicas"));
    }

    @Test
    void theTransactionLogMustBeAsSafeAsTheTopics() {
        assertThat(THREE_BROKERS.faults()).isEmpty();
        assertThat(kafka(1, 1, 1, 1).faults()).isEmpty();
        assertThat(kafka(3, 1, 2, 1).faults()).singleElement().asString().contains("replication.factor=3");
        assertThat(kafka(3, 3, 1, 1).faults()).singleElement().asString().contains("min.isr=2");
    }

    private static List<String> faults(String topic, int partitions, int replicas, Map<String, String> changes) {
        Map<String, String> settings =
                new HashMap<>(plan(topic).toNewTopic(THREE_BROKERS).configs());
        settings.putAll(changes);
        List<Node> brokers = IntStream.range(0, replicas)
                .mapToObj(id -> new Node(id, "broker", 9092))
                .toList();
        List<TopicPartitionInfo> spread = IntStream.range(0, partitions)
                .mapToObj(number -> new TopicPartitionInfo(number, brokers.get(0), brokers, brokers))
                .toList();
        return plan(topic).faults(new TopicDescription(topic, false, spread), config(settings), THREE_BROKERS);
    }

    private static TopicPlan plan(String topic) {
        return TopicPlan.allFor(Layout.DEFAULT.allShards()).stream()
                .filter(plan -> plan.name().equals(topic))
                .findFirst()
                .orElseThrow();
    }

    private static Replication kafka(int alive, int transactionReplicas, int transactionCopies, int byDefault) {
        return new Replication(
                alive,
                config(Map.of(
                        "transaction.state.log.replication.factor", transactionReplicas,
                        "transaction.state.log.min.isr", transactionCopies,
                        "default.replication.factor", byDefault)));
    }

    private static Config config(Map<String, ?> settings) {
        return new Config(settings.entrySet().stream()
                .map(setting ->
                        new ConfigEntry(setting.getKey(), setting.getValue().toString()))
                .toList());
    }
}
