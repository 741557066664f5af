package org.millrace.tools.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** One cluster's life on three brokers whose defaults would lose its events. The last test ruins it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ThreeBrokersSlowIT {
    private static final String GROUP = "millrace.owners";
    private static final String CHANGELOG = GROUP + "-jobs-changelog";
    private static final String SCHEDULER_EVENTS = "millrace.scheduler.p1.events";

    private static LocalBrokers brokers;
    private static KafkaAccess kafka;
    private static Admin admin;
    private static TestCluster cluster;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        brokers = new LocalBrokers(folder, 3);
        kafka = brokers.connect();
        admin = kafka.admin();
        cluster = new TestCluster(folder);
        cluster.up("--name head --nodes 2 --ncpus 2 --bootstrap " + brokers.bootstrap());
        cluster.output("qmgr -c 'set node n2 partition=p1'");
    }

    @AfterAll
    static void stop() {
        cluster.close();
        kafka.close();
        brokers.close();
    }

    @Test
    @Order(1)
    void everyTopicHasThreeReplicasAndKeepsWhatItMust() {
        List<String> topics = KafkaAccess.await(admin.listTopics().names()).stream()
                .filter(topic -> !topic.equals("millrace.bulletins"))
                .toList();

        assertThat(topics).contains(CHANGELOG, SCHEDULER_EVENTS).hasSize(20);
        KafkaAccess.await(admin.describeTopics(topics).allTopicNames()).forEach((name, topic) -> {
            assertThat(topic.partitions())
                    .allMatch(partition -> partition.replicas().size() == 3, name);
            assertThat(setting(name, "min.insync.replicas")).as(name).isEqualTo("2");
            if (name.endsWith("-changelog") || name.equals("millrace.payloads")) {
                assertThat(setting(name, "cleanup.policy")).as(name).isEqualTo("compact");
            } else {
                assertThat(setting(name, "retention.ms")).as(name).isEqualTo("-1");
            }
        });
    }

    @Test
    @Order(2)
    void harmedTopicsStopTheStartUntilTheyAreMendedAsAdvised() {
        String job = cluster.output("qsub -h -- /bin/true");
        cluster.down();
        set(SCHEDULER_EVENTS, "retention.ms", "604800000");
        KafkaAccess.await(admin.deleteTopics(List.of(CHANGELOG)).all());

        assertThat(refusal())
                .contains(
                        "--topic " + SCHEDULER_EVENTS + " --add-config retention.ms=-1",
                        CHANGELOG + " is gone",
                        "--partitions 16 --replication-factor 3",
                        "millrace replay --rebuild all");

        set(SCHEDULER_EVENTS, "retention.ms", "-1");
        NewTopic empty = new NewTopic(CHANGELOG, 16, (short) 3)
                .configs(Map.of("cleanup.policy", "compact", "min.insync.replicas", "2"));
        KafkaAccess.await(admin.createTopics(List.of(empty)).all());
        var offsets = KafkaAccess.await(admin.listConsumerGroupOffsets(GROUP).partitionsToOffsetAndMetadata());
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> KafkaAccess.await(
                        admin.deleteConsumerGroups(List.of(GROUP)).all()));
        assertThat(cluster.run("millrace replay --rebuild all").err()).contains("has forgotten", "--group " + GROUP);
        KafkaAccess.await(admin.alterConsumerGroupOffsets(GROUP, offsets).all());
        cluster.output("millrace replay --rebuild all");
        cluster.up();
        cluster.output("qrls " + job);
        cluster.awaitState(job, "F");
    }

    @Test
    @Order(3)
    void jobsRunWithOneBrokerDown() {
        brokers.stopLast();

        cluster.output("qsub -W block=true -- /bin/true");
        assertThat(cluster.output("millrace replay --verify")).contains("Verified");
    }

    @Test
    @Order(4)
    void addedPartitionsStopTheStart() {
        cluster.down();
        KafkaAccess.await(admin.createPartitions(Map.of("millrace.jobs.commands", NewPartitions.increaseTo(17)))
                .all());

        assertThat(refusal()).contains("millrace.jobs.commands has 17 partitions and must have 16");
    }

    private static String refusal() {
        Shell.Result start = cluster.run("millrace up");
        assertThat(start.status()).as("%s", start).isEqualTo(1);
        return start.err();
    }

    private static String setting(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return KafkaAccess.await(admin.describeConfigs(List.of(resource)).all())
                .get(resource)
                .get(name)
                .value();
    }

    private static void set(String topic, String name, String value) {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        KafkaAccess.await(admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change)))
                .all());
        await().until(() -> setting(topic, name).equals(value));
    }
}
