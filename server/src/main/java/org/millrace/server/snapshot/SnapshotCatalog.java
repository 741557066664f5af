package org.millrace.server.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** The snapshots that Kafka holds. Any thread may ask. */
public final class SnapshotCatalog {
    static final TopicPartition HEADERS = new TopicPartition(Topics.SNAPSHOTS, 0);

    private final KafkaAccess kafka;
    private final Wire wire;

    /** By offset. */
    private final NavigableMap<Long, SnapshotHeader> announced = new TreeMap<>();

    private long nextOffset;

    public SnapshotCatalog(KafkaAccess kafka, Wire wire) {
        this.kafka = kafka;
        this.wire = wire;
    }

    /** Oldest first. The first is {@link SnapshotHeader#EMPTY} until the log is trimmed. */
    public synchronized List<SnapshotHeader> kept() {
        long end = requireNonNull(kafka.stableOffsets(List.of(HEADERS)).get(HEADERS));
        long first = requireNonNull(kafka.firstOffsets(List.of(HEADERS)).get(HEADERS));
        if (nextOffset < end) {
            kafka.read(
                    HEADERS,
                    Math.max(first, nextOffset),
                    end,
                    record -> announced.put(
                            record.offset(), wire.snapshotHeaders().decode(record.value())));
            nextOffset = end;
        }
        announced.headMap(first).clear();
        return inSuccession(announced.values());
    }

    public SnapshotHeader oldest() {
        return kept().get(0);
    }

    /** A server that was cut off may announce a snapshot late, when the events after it are already trimmed. */
    static List<SnapshotHeader> inSuccession(Collection<SnapshotHeader> headers) {
        List<SnapshotHeader> kept = new ArrayList<>();
        for (SnapshotHeader header : headers) {
            if (kept.isEmpty() || header.follows(kept.get(kept.size() - 1))) {
                kept.add(header);
            }
        }
        return kept.isEmpty() ? List.of(SnapshotHeader.EMPTY) : kept;
    }

    /** Announces a snapshot whose pieces are all stored. */
    synchronized void announce(SnapshotHeader header) {
        if (kept().get(0).isEmpty() && announced.isEmpty()) {
            // Written out, so that trimming can remove it.
            write(SnapshotHeader.EMPTY);
        }
        write(header);
    }

    private void write(SnapshotHeader header) {
        String key = Long.toString(header.takenAt().toEpochMilli());
        KafkaAccess.await(
                kafka.write(Topics.SNAPSHOTS, 0, key, wire.snapshotHeaders().encode(header)));
    }

    /** Nothing if it has been trimmed. */
    synchronized Optional<Long> offsetOf(SnapshotHeader header) {
        return announced.entrySet().stream()
                .filter(entry -> entry.getValue().equals(header))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
