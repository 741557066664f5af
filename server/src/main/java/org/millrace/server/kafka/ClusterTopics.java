package org.millrace.server.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/** Creates the topics that a cluster lacks. */
public final class ClusterTopics {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int MOST_REPLICAS = 3;
    private static final Map<String, String> KEPT = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG, "-1",
            TopicConfig.RETENTION_BYTES_CONFIG, "-1");
    private static final Map<String, String> COMPACTED = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            // A purged script leaves the disk within two days, however quiet the cluster.
            TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG,
            Long.toString(Duration.ofDays(1).toMillis()));

    private static final Map<String, String> FLEETING = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG,
                    Long.toString(Duration.ofMinutes(10).toMillis()),
            TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofMinutes(10).toMillis()));

    private ClusterTopics() {}

    public static void ensure(Admin admin, Layout layout) {
        ensure(admin, layout.allShards());
    }

    /** The topics of these shards, and those that belong to no shard. */
    public static void ensure(Admin admin, List<ShardId> shards) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                createMissing(admin, shards);
                return;
            } catch (RetriableException | TopicExistsException | InvalidReplicationFactorException notReadyYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notReadyYet;
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }

    private static void createMissing(Admin admin, List<ShardId> shards) {
        Set<String> present = KafkaAccess.await(admin.listTopics().names());
        Map<String, Integer> wanted = partitionCounts(shards);
        KafkaAccess.await(admin.describeTopics(wanted.keySet().stream()
                                .filter(present::contains)
                                .toList())
                        .allTopicNames())
                .forEach((name, topic) -> {
                    if (!Objects.equals(topic.partitions().size(), wanted.get(name))) {
                        throw new KafkaException("topic " + name + " has "
                                + topic.partitions().size() + " partitions, and must have " + wanted.get(name));
                    }
                });
        wanted.keySet().removeAll(present);
        if (wanted.isEmpty()) {
            return;
        }
        int brokers = KafkaAccess.await(admin.describeCluster().nodes()).size();
        short replicas = (short) Math.max(1, Math.min(MOST_REPLICAS, brokers));
        List<NewTopic> missing = wanted.entrySet().stream()
                .map(topic ->
                        new NewTopic(topic.getKey(), topic.getValue(), replicas).configs(settingsOf(topic.getKey())))
                .toList();
        KafkaAccess.await(admin.createTopics(missing).all());
    }

    private static Map<String, String> settingsOf(String topic) {
        return switch (topic) {
            case Topics.PAYLOADS -> COMPACTED;
            case Topics.BULLETINS -> FLEETING;
            default -> KEPT;
        };
    }

    private static Map<String, Integer> partitionCounts(List<ShardId> shards) {
        Map<String, Integer> counts = new TreeMap<>(
                Map.of(Topics.SCHEMAS, 1, Topics.PAYLOADS, 1, Topics.DEAD_LETTERS, 1, Topics.BULLETINS, 1));
        for (ShardId shard : shards) {
            counts.merge(Topics.commands(shard), 1, Integer::sum);
            counts.merge(Topics.events(shard), 1, Integer::sum);
        }
        return counts;
    }
}
