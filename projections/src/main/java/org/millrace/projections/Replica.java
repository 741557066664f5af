package org.millrace.projections;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;

/** A copy of one shard, kept by its owner's own appliers. */
final class Replica<S> {
    private final Owner<S> owner;
    private final ShardId id;
    private final WatchedStore store;
    private @Nullable ShardState<S> state;
    private long sequence;
    private Instant lastEventAt;

    Replica(Owner<S> owner, ShardImage image) {
        this.owner = owner;
        id = image.position().shard();
        store = new WatchedStore(image.rows());
        sequence = image.position().sequence();
        lastEventAt = image.position().at();
    }

    /** A scheduler's indexes take long to build, and most questions about the past do not need them. */
    private ShardState<S> state() {
        if (state == null) {
            state = new ShardState<>(owner, store);
        }
        return state;
    }

    void buildIndexes() {
        var unused = state();
    }

    /** Returns what the event wrote. */
    List<RowChange> apply(EventRecord record) {
        state().apply(record);
        sequence = record.sequence();
        lastEventAt = record.at();
        return store.takeChanges();
    }

    S own() {
        return state().own();
    }

    Config config() {
        return state().config();
    }

    /** For reading only. */
    Store store() {
        return store;
    }

    ShardImage image() {
        return new ShardImage(new ShardPosition(id, sequence, lastEventAt), store.rows());
    }
}
