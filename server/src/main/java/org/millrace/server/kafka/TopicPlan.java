package org.millrace.server.kafka;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/**
 * What a topic must be like.
 *
 * @param witness the topic whose records show that this topic has been in use
 */
record TopicPlan(String name, int partitions, Keeping keeping, String witness) {
    /** Kafka's default, which is what one request of a producer may fill. */
    private static final int BATCH_BYTES = 1_048_588;

    enum Keeping {
        /** Until a server trims it. */
        EVERYTHING(Map.of(
                CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE, RETENTION_MS_CONFIG, "-1", RETENTION_BYTES_CONFIG, "-1")),
        LATEST_OF_EACH_KEY(Map.of(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT)),
        MINUTES(Map.of(
                CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE,
                RETENTION_MS_CONFIG, millis(Duration.ofMinutes(10)),
                SEGMENT_MS_CONFIG, millis(Duration.ofMinutes(10))));

        @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
        private final Map<String, String> settings;

        Keeping(Map<String, String> settings) {
            this.settings = settings;
        }
    }

    /**
     * The topics of these shards, and those that belong to no shard. Changelogs are among them, since Kafka Streams
     * would leave their safety to the brokers' defaults.
     */
    static List<TopicPlan> allFor(List<ShardId> shards) {
        String admission = Topics.events(ShardId.ADMISSION);
        List<TopicPlan> plans = new ArrayList<>(List.of(
                new TopicPlan(Topics.SCHEMAS, 1, Keeping.EVERYTHING, admission),
                new TopicPlan(Topics.PAYLOADS, 1, Keeping.LATEST_OF_EACH_KEY, admission),
                new TopicPlan(Topics.DEAD_LETTERS, 1, Keeping.EVERYTHING, admission),
                new TopicPlan(Topics.SNAPSHOTS, 1, Keeping.EVERYTHING, admission),
                new TopicPlan(Topics.SNAPSHOT_PIECES, 1, Keeping.EVERYTHING, admission),
                new TopicPlan(Topics.BULLETINS, 1, Keeping.MINUTES, admission)));
        for (List<ShardId> family : shards.stream()
                .collect(Collectors.groupingBy(ShardId::family, TreeMap::new, Collectors.toList()))
                .values()) {
            ShardId shard = family.get(0);
            String events = Topics.events(shard);
            plans.add(new TopicPlan(Topics.commands(shard), family.size(), Keeping.EVERYTHING, events));
            plans.add(new TopicPlan(events, family.size(), Keeping.EVERYTHING, Owners.changelog(shard)));
            plans.add(new TopicPlan(Owners.changelog(shard), family.size(), Keeping.LATEST_OF_EACH_KEY, events));
        }
        return plans;
    }

    NewTopic toNewTopic(Replication replication) {
        Map<String, String> settings = new TreeMap<>(keeping.settings);
        settings.putAll(demands(replication));
        if (name.equals(Topics.PAYLOADS)) {
            // A purged script leaves the disk within two days, however quiet the cluster.
            settings.put(MAX_COMPACTION_LAG_MS_CONFIG, millis(Duration.ofDays(1)));
        }
        return new NewTopic(name, partitions, (short) replication.replicas()).configs(settings);
    }

    boolean isDisposable() {
        return keeping == Keeping.MINUTES;
    }

    private SortedMap<String, String> demands(Replication replication) {
        SortedMap<String, String> demands = new TreeMap<>();
        demands.put(MAX_MESSAGE_BYTES_CONFIG, Integer.toString(BATCH_BYTES));
        if (isDisposable()) {
            return demands;
        }
        demands.putAll(keeping.settings);
        demands.put(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
        if (name.equals(Topics.commands(ShardId.ADMISSION))) {
            // Admission's clock, on which its promises rest.
            demands.put(MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
        } else if (keeping == Keeping.EVERYTHING) {
            // A snapshot finds its pieces and its events by the times that their writers gave them.
            demands.put(MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        }
        demands.put(MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(replication.copies()));
        if (replication.copies() == 1) {
            demands.put(FLUSH_MESSAGES_INTERVAL_CONFIG, "1");
        }
        return demands;
    }

    /** Each with its fix. */
    List<String> faults(TopicDescription topic, Config config, Replication replication) {
        List<String> faults = new ArrayList<>();
        if (topic.partitions().size() != partitions) {
            faults.add(("topic %s has %d partitions and must have %d, since each partition is a shard. If the "
                            + "cluster was made with another job-shards setting, use that. Kafka cannot "
                            + "take partitions away: delete the topic if the cluster has never run, or else restore it from a backup.")
                    .formatted(name, topic.partitions().size(), partitions));
        }
        int replicas = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        if (replicas < replication.copies() && !isDisposable()) {
            faults.add("topic %s is on one broker only. Give it %d replicas with kafka-reassign-partitions.sh."
                    .formatted(name, replication.replicas()));
        }
        List<String> found = new ArrayList<>();
        List<String> wanted = new ArrayList<>();
        demands(replication).forEach((setting, value) -> {
            ConfigEntry actual = config.get(setting);
            if (actual != null && !meets(setting, actual.value(), value)) {
                found.add(setting + "=" + actual.value());
                wanted.add(setting + "=" + value);
            }
        });
        if (!found.isEmpty()) {
            faults.add(("topic %s has %s, which can lose records. Run `kafka-configs.sh --bootstrap-server BROKER "
                            + "--alter --topic %1$s --add-config %s`.")
                    .formatted(name, String.join(" and ", found), String.join(",", wanted)));
        }
        return faults;
    }

    /** For a topic that is gone from a cluster that has run. An empty one in its place would hide the loss. */
    String loss(Replication replication) {
        NewTopic topic = toNewTopic(replication);
        String create =
                "kafka-topics.sh --bootstrap-server BROKER --create --topic %s --partitions %d --replication-factor %d%s"
                        .formatted(
                                name,
                                partitions,
                                topic.replicationFactor(),
                                topic.configs().entrySet().stream()
                                        .map(setting -> " --config " + setting)
                                        .collect(Collectors.joining()));
        String fix = name.endsWith("-changelog")
                ? "Create it, and then fill it with `millrace replay --rebuild all` before any server starts: "
                : "Restore it from a backup. To go on without what it held, create it empty: ";
        return "topic " + name + " is gone, though this cluster has run. " + fix + "`" + create + "`.";
    }

    private static boolean meets(String setting, String actual, String wanted) {
        return switch (setting) {
            case MIN_IN_SYNC_REPLICAS_CONFIG, MAX_MESSAGE_BYTES_CONFIG ->
                Long.parseLong(actual) >= Long.parseLong(wanted);
            default -> actual.equals(wanted);
        };
    }

    private static String millis(Duration time) {
        return Long.toString(time.toMillis());
    }
}
