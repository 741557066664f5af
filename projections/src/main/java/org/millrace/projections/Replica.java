package org.millrace.projections;

import java.util.List;
import java.util.SortedMap;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;

/** A copy of one shard, kept by its owner's own appliers. */
final class Replica<S> {
    private final WatchedStore store = new WatchedStore();
    private final ShardState<S> state;

    Replica(Owner<S> owner) {
        state = new ShardState<>(owner, store);
    }

    /** Returns what the event wrote. */
    List<RowChange> apply(EventRecord record) {
        state.apply(record);
        return store.takeChanges();
    }

    S own() {
        return state.own();
    }

    Config config() {
        return state.config();
    }

    /** For reading only. */
    Store store() {
        return store;
    }

    SortedMap<String, Row> rows() {
        return store.copyOfRows();
    }
}
