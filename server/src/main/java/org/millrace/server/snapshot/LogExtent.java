package org.millrace.server.snapshot;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;

/** How far back the log reaches. */
public final class LogExtent {
    private static final TopicPartition ADMISSION_EVENTS = EventReader.partitionOf(ShardId.ADMISSION);

    private final KafkaAccess kafka;
    private final SnapshotCatalog catalog;
    private volatile @Nullable Instant firstEventAt;
    private volatile Optional<Instant> lastKnownStart = Optional.empty();

    public LogExtent(KafkaAccess kafka, SnapshotCatalog catalog) {
        this.kafka = kafka;
        this.catalog = catalog;
    }

    /** The time of the oldest snapshot, unless every event is still there. */
    public Optional<Instant> trimmedBefore() {
        return Optional.of(catalog.oldest()).filter(oldest -> !oldest.isEmpty()).map(SnapshotHeader::takenAt);
    }

    /** The earliest moment that can be told of; nothing before the first event. It asks Kafka. */
    public Optional<Instant> start() {
        Optional<Instant> start = trimmedBefore().or(this::firstEventAt);
        lastKnownStart = start;
        return start;
    }

    /** As {@link #start} last gave it. */
    public Optional<Instant> lastKnownStart() {
        return lastKnownStart;
    }

    private Optional<Instant> firstEventAt() {
        if (firstEventAt == null) {
            long millis = KafkaAccess.await(kafka.admin()
                            .listOffsets(Map.of(ADMISSION_EVENTS, OffsetSpec.forTimestamp(0)))
                            .partitionResult(ADMISSION_EVENTS))
                    .timestamp();
            firstEventAt = millis < 0 ? null : Instant.ofEpochMilli(millis);
        }
        return Optional.ofNullable(firstEventAt);
    }
}
