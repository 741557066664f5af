package org.millrace.projections;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.job.StoredHistory;
import org.millrace.projections.load.LoadCounter;
import org.millrace.projections.node.NodeIndex;
import org.millrace.projections.reservation.ReservationIndex;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;

/**
 * A read model at one point of the log, from which another can go on. It never changes, and shares all that has not
 * changed since with the model that it came from, so taking one costs nothing.
 */
public final class Checkpoint {
    public static final Checkpoint EMPTY =
            new Checkpoint(List.of(), JobIndex.EMPTY, NodeIndex.EMPTY, ReservationIndex.EMPTY, LoadCounter.EMPTY);

    private final List<ShardImage> shards;
    private final JobIndex jobs;
    private final NodeIndex nodes;
    private final ReservationIndex reservations;
    private final LoadCounter counter;

    Checkpoint(
            List<ShardImage> shards,
            JobIndex jobs,
            NodeIndex nodes,
            ReservationIndex reservations,
            LoadCounter counter) {
        this.shards =
                shards.stream().filter(shard -> shard.position().sequence() > 0).toList();
        this.jobs = jobs;
        this.nodes = nodes;
        this.reservations = reservations;
        this.counter = counter;
    }

    /** Those that have had an event. */
    public List<ShardImage> shards() {
        return shards;
    }

    public ShardImage shard(ShardId id) {
        return shards.stream()
                .filter(shard -> shard.position().shard().equals(id))
                .findFirst()
                .orElseGet(() -> ShardImage.empty(id));
    }

    public List<ShardPosition> positionsOf(List<ShardId> ids) {
        return ids.stream().map(id -> shard(id).position()).toList();
    }

    /** Whether it has events of that shard which come after the position. */
    public boolean isAheadOf(ShardPosition position) {
        return shard(position.shard()).position().sequence() > position.sequence();
    }

    /** How many events led to it. */
    public long events() {
        return shards.stream().mapToLong(shard -> shard.position().sequence()).sum();
    }

    public long rows() {
        return shards.stream().mapToLong(shard -> shard.rows().size()).sum();
    }

    /** It is behind the snapshot in no shard, so the events after it are kept for as long as the snapshot is. */
    public boolean follows(SnapshotHeader snapshot) {
        return snapshot.positions().stream()
                .allMatch(position -> shard(position.shard()).position().sequence() >= position.sequence());
    }

    /** Any moment from this one on can be reached from here. */
    public Instant latestEventAt() {
        return shards.stream()
                .map(shard -> shard.position().at())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    /** With the shards' rows, this is all that a {@link CheckpointBuilder} needs. */
    public void forEachItem(Consumer<SnapshotItem.History> writer) {
        StoredHistory.write(jobs, writer);
        counter.write(writer);
    }

    JobIndex jobs() {
        return jobs;
    }

    NodeIndex nodes() {
        return nodes;
    }

    ReservationIndex reservations() {
        return reservations;
    }

    LoadCounter counter() {
        return counter;
    }
}
