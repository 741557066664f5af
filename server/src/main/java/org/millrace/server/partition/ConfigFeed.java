package org.millrace.server.partition;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;
import org.millrace.server.snapshot.SnapshotCatalog;
import org.millrace.server.snapshot.SnapshotReader;

/** Follows the configuration, for a process that keeps no read model. Every shard has it, and a node shard little else. */
final class ConfigFeed implements AutoCloseable {
    private static final ShardId SOURCE = ShardId.nodes(0);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final WireFormat<EventRecord> format;
    private final Map<Map.Entry<ObjectKind, String>, ConfigObject> objects = new HashMap<>();
    private final ShardPosition start;
    private final TopicFollower follower;
    private volatile Config config = Config.EMPTY;

    /** Returns once it has every change so far. */
    ConfigFeed(KafkaAccess kafka, Wire wire) {
        format = wire.events(SOURCE);
        List<SnapshotHeader> kept = new SnapshotCatalog(kafka, wire).kept();
        SnapshotHeader newest = kept.get(kept.size() - 1);
        new SnapshotReader(kafka, wire, newest)
                .rows(List.of(SOURCE), key -> true, (shard, key, row) -> restore(row))
                .read(progress -> {});
        config = new Config(objects.values());
        start = newest.positionOf(SOURCE);
        long offset =
                requireNonNull(EventReader.offsetsOf(kafka, List.of(start)).get(SOURCE));
        follower =
                new TopicFollower("configuration", kafka, Map.of(EventReader.partitionOf(SOURCE), offset), this::read);
        follower.start();
        if (!follower.awaitCurrent(PATIENCE)) {
            follower.close();
            throw new KafkaException("cannot read the cluster's configuration");
        }
    }

    private void restore(Row row) {
        if (row instanceof CommonRow.ConfigRow stored) {
            objects.put(Map.entry(stored.object().kind(), stored.object().name()), stored.object());
        }
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        EventRecord event = format.decode(record.value());
        if (event.sequence() > start.sequence() && event.event() instanceof CommonEvent.Configured change) {
            change.removed().forEach(object -> objects.remove(Map.entry(object.kind(), object.name())));
            change.changed().forEach(object -> objects.put(Map.entry(object.kind(), object.name()), object));
            config = new Config(objects.values());
        }
    }

    Config latest() {
        return config;
    }

    @Override
    public void close() {
        follower.close();
    }
}
