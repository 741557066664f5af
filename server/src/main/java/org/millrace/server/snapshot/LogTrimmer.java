package org.millrace.server.snapshot;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;

/** Deletes what a snapshot has made needless. Each step is safe to do twice, and on two servers at once. */
final class LogTrimmer {
    private static final TopicPartition PIECES = new TopicPartition(Topics.SNAPSHOT_PIECES, 0);

    private final KafkaAccess kafka;
    private final SnapshotCatalog catalog;

    LogTrimmer(KafkaAccess kafka, SnapshotCatalog catalog) {
        this.kafka = kafka;
        this.catalog = catalog;
    }

    /** Makes this the oldest snapshot. The older ones are withdrawn first, so none is listed without its events. */
    void trimTo(SnapshotHeader oldest) {
        catalog.withdrawBefore(oldest);
        catalog.offsetOf(oldest).ifPresent(offset -> deleteBefore(Map.of(SnapshotCatalog.HEADERS, offset)));
        Map<TopicPartition, Long> before = new HashMap<>(kafka.offsetsAt(List.of(PIECES), oldest.takenAt()));
        EventReader.offsetsOf(kafka, oldest.positions())
                .forEach((shard, offset) -> before.put(EventReader.partitionOf(shard), offset));
        Map<TopicPartition, Long> decided = decidedCommands(
                oldest.positions().stream().map(ShardPosition::shard).toList());
        // Later ones stay, since a backup that is being made may have found them undecided.
        kafka.offsetsAt(decided.keySet(), oldest.takenAt())
                .forEach((commands, later) -> decided.merge(commands, later, Math::min));
        before.putAll(decided);
        deleteBefore(before);
    }

    /** A command's offset is committed with its events, and after that nothing reads the command. */
    private Map<TopicPartition, Long> decidedCommands(List<ShardId> shards) {
        Map<TopicPartition, Long> decided = new HashMap<>();
        shards.stream().collect(Collectors.groupingBy(Owners::application)).forEach((group, members) -> {
            Map<TopicPartition, OffsetAndMetadata> committed = KafkaAccess.await(
                    kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
            for (ShardId shard : members) {
                TopicPartition commands = new TopicPartition(Topics.commands(shard), shard.number());
                Optional.ofNullable(committed.get(commands)).ifPresent(next -> decided.put(commands, next.offset()));
            }
        });
        return decided;
    }

    private void deleteBefore(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, RecordsToDelete> deletions = new HashMap<>();
        offsets.forEach((partition, offset) -> deletions.put(partition, RecordsToDelete.beforeOffset(offset)));
        KafkaAccess.await(kafka.admin().deleteRecords(deletions).all());
    }

    /** Has Kafka give the disk back at a pace that suits the retention. */
    void pace(Retention retention, List<ShardId> shards) {
        Map<String, String> trimmed = Map.of(TopicConfig.SEGMENT_MS_CONFIG, millis(retention.segmentAge()));
        Map<String, String> compacted = new HashMap<>(trimmed);
        compacted.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, millis(retention.tombstoneLife()));
        Map<ConfigResource, Map<String, String>> wanted = new HashMap<>();
        wanted.put(topic(Topics.PAYLOADS), compacted);
        wanted.put(topic(Topics.SNAPSHOTS), trimmed);
        wanted.put(topic(Topics.SNAPSHOT_PIECES), trimmed);
        for (ShardId shard : shards) {
            wanted.put(topic(Topics.events(shard)), trimmed);
            wanted.put(topic(Topics.commands(shard)), trimmed);
            wanted.put(topic(Owners.changelog(shard)), compacted);
        }
        configure(wanted);
    }

    private void configure(Map<ConfigResource, Map<String, String>> wanted) {
        Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
        KafkaAccess.await(kafka.admin().describeConfigs(wanted.keySet()).all())
                .forEach((topic, actual) -> requireNonNull(wanted.get(topic)).forEach((setting, value) -> {
                    if (!value.equals(actual.get(setting).value())) {
                        changes.computeIfAbsent(topic, first -> new ArrayList<>())
                                .add(new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET));
                    }
                }));
        if (!changes.isEmpty()) {
            KafkaAccess.await(kafka.admin().incrementalAlterConfigs(changes).all());
        }
    }

    private static ConfigResource topic(String name) {
        return new ConfigResource(ConfigResource.Type.TOPIC, name);
    }

    private static String millis(Duration time) {
        return Long.toString(time.toMillis());
    }
}
