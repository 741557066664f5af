package org.millrace.server.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** The snapshots that Kafka holds. Any thread may ask. */
public final class SnapshotCatalog {
    static final TopicPartition HEADERS = new TopicPartition(Topics.SNAPSHOTS, 0);

    /** Before a snapshot's key, in a record with no value: all that were announced before that one are withdrawn. */
    private static final String OLDEST = "oldest:";

    private final KafkaAccess kafka;
    private final Wire wire;

    /** By offset. */
    private final NavigableMap<Long, SnapshotHeader> announced = new TreeMap<>();

    private List<SnapshotHeader> kept = List.of(SnapshotHeader.EMPTY);
    private long nextOffset;

    public SnapshotCatalog(KafkaAccess kafka, Wire wire) {
        this.kafka = kafka;
        this.wire = wire;
    }

    /** Oldest first. The first is {@link SnapshotHeader#EMPTY} until the log is trimmed. */
    public synchronized List<SnapshotHeader> kept() {
        long first = requireNonNull(kafka.firstOffsets(List.of(HEADERS)).get(HEADERS));
        long end = requireNonNull(kafka.stableOffsets(List.of(HEADERS)).get(HEADERS));
        if (nextOffset < end) {
            announced.headMap(first).clear();
            kafka.read(HEADERS, Math.max(first, nextOffset), end, this::read);
            nextOffset = end;
            kept = inSuccession(announced.values());
        }
        return kept;
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        if (record.value() != null) {
            announced.put(record.offset(), wire.snapshotHeaders().decode(record.value()));
        } else {
            offsetWhere(header -> (OLDEST + keyOf(header)).equals(record.key()))
                    .ifPresent(oldest -> announced.headMap(oldest).clear());
        }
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
        return kept.isEmpty() ? List.of(SnapshotHeader.EMPTY) : List.copyOf(kept);
    }

    /** Announces a snapshot whose pieces are all stored. */
    synchronized void announce(SnapshotHeader header) {
        if (kept().get(0).isEmpty() && announced.isEmpty()) {
            // Written out, so that trimming can remove it.
            write(SnapshotHeader.EMPTY);
        }
        write(header);
    }

    /** It takes a record, since a broker that crashes may forget that it has trimmed this topic, but not the others. */
    void withdrawBefore(SnapshotHeader oldest) {
        if (!oldest().equals(oldest)) {
            KafkaAccess.await(kafka.write(Topics.SNAPSHOTS, 0, OLDEST + keyOf(oldest), null));
        }
    }

    private void write(SnapshotHeader header) {
        KafkaAccess.await(kafka.write(
                Topics.SNAPSHOTS, 0, keyOf(header), wire.snapshotHeaders().encode(header)));
    }

    private static String keyOf(SnapshotHeader header) {
        return Long.toString(header.takenAt().toEpochMilli());
    }

    /** Nothing if it has been withdrawn. */
    synchronized Optional<Long> offsetOf(SnapshotHeader header) {
        return offsetWhere(header::equals);
    }

    private Optional<Long> offsetWhere(Predicate<SnapshotHeader> wanted) {
        return announced.entrySet().stream()
                .filter(entry -> wanted.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
