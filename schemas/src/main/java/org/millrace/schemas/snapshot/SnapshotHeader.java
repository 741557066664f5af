package org.millrace.schemas.snapshot;

import java.time.Instant;
import java.util.List;
import org.millrace.schemas.envelope.ShardId;

/**
 * Announces a snapshot whose pieces are all stored.
 *
 * @param format what the sections mean. A change that Avro cannot resolve gets a new number
 * @param takenAt names the snapshot. None of its events is later
 * @param positions a shard that has had no event is left out
 */
public record SnapshotHeader(int format, Instant takenAt, List<ShardPosition> positions, List<Section> sections) {
    public static final int FORMAT = 1;

    /** The state before any event. It is the oldest snapshot of a log that has never been trimmed. */
    public static final SnapshotHeader EMPTY = new SnapshotHeader(FORMAT, Instant.EPOCH, List.of(), List.of());

    /** @param name a shard's, for its rows; or that of a family of {@link SnapshotItem}s */
    public record Section(String name, int pieces, long entries) {}

    public boolean isEmpty() {
        return positions.isEmpty();
    }

    public ShardPosition positionOf(ShardId shard) {
        return positions.stream()
                .filter(position -> position.shard().equals(shard))
                .findFirst()
                .orElseGet(() -> ShardPosition.start(shard));
    }

    public List<ShardPosition> positionsOf(List<ShardId> shards) {
        return shards.stream().map(this::positionOf).toList();
    }

    /** How many events led to it. */
    public long events() {
        return positions.stream().mapToLong(ShardPosition::sequence).sum();
    }

    public long entries() {
        return sections.stream().mapToLong(Section::entries).sum();
    }

    /** It was taken later, and is behind in no shard. */
    public boolean follows(SnapshotHeader earlier) {
        return takenAt.isAfter(earlier.takenAt)
                && earlier.positions.stream()
                        .allMatch(position -> positionOf(position.shard()).sequence() >= position.sequence());
    }
}
