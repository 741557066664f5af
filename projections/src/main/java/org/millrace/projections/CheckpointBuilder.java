package org.millrace.projections;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.millrace.commands.job.JobOwner;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.job.StoredHistory;
import org.millrace.projections.load.LoadCounter;
import org.millrace.projections.node.NodeIndex;
import org.millrace.projections.reservation.ReservationIndex;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotItem;

/** Makes a checkpoint out of a snapshot: the shards' rows first, and then its items in their order. */
public final class CheckpointBuilder {
    private final Layout layout;
    private final List<ShardPosition> positions;
    private final Map<ShardId, List<Map.Entry<String, Row>>> rows = new HashMap<>();
    private final StoredHistory history = new StoredHistory();
    private NodeIndex nodes = NodeIndex.EMPTY;
    private ReservationIndex reservations = ReservationIndex.EMPTY;
    private LoadCounter counter = LoadCounter.EMPTY;

    public CheckpointBuilder(Layout layout, List<ShardPosition> positions) {
        this.layout = layout;
        this.positions = positions;
    }

    public void add(ShardId shard, String key, Row row) {
        rowsOf(shard).add(Map.entry(key, row));
        if (shard.kind() == OwnerKind.JOBS) {
            history.read(row);
            reservations = reservations.following(new RowChange(null, row));
        } else if (shard.kind() == OwnerKind.NODES) {
            nodes = nodes.following(new RowChange(null, row));
        }
    }

    public void add(SnapshotItem.History item) {
        history.read(item);
        counter = counter.reading(item);
    }

    public Checkpoint build() {
        CompletableFuture<JobIndex> indexing = CompletableFuture.supplyAsync(history::toIndex);
        List<ShardImage> shards = new ArrayList<>();
        for (ShardPosition position : positions) {
            shards.add(new ShardImage(position, SortedEntries.toTree(rowsOf(position.shard()))));
            rows.remove(position.shard());
        }
        JobIndex jobs = indexing.join();
        // A shard's catalog may be a change behind admission's, so each job is counted by its own shard's.
        Map<ShardId, ResourceCatalog> catalogs = new HashMap<>();
        shards.stream()
                .filter(shard -> shard.position().shard().kind() == OwnerKind.JOBS)
                .forEach(shard -> catalogs.put(
                        shard.position().shard(),
                        new Replica<>(new JobOwner(), shard).config().resources()));
        LoadCounter counted = counter.countingAll(
                jobs::forEachUnfinished,
                job -> requireNonNull(
                        catalogs.get(layout.shardOf(Address.job(job.id().number())))));
        return new Checkpoint(shards, jobs, nodes, reservations, counted);
    }

    private List<Map.Entry<String, Row>> rowsOf(ShardId shard) {
        return rows.computeIfAbsent(shard, first -> new ArrayList<>());
    }
}
