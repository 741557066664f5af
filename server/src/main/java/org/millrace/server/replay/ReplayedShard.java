package org.millrace.server.replay;

import java.util.SortedMap;
import org.millrace.model.error.PbsError;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.kafka.Owners;

/** One shard's state, rebuilt from a snapshot and its events. Only appliers run, so nothing is sent or launched. */
public final class ReplayedShard {
    /** The one row that does not come from events. */
    static final String LAST_INPUT = "last-input:";

    private final MemoryStore store;
    private final ShardState<?> state;

    /** @param store as a snapshot has it */
    ReplayedShard(ShardId id, MemoryStore store) {
        this.store = store;
        state = new ShardState<>(Owners.of(id.kind()), store);
    }

    void apply(LoggedEvent event) {
        try {
            state.apply(event.record());
        } catch (RuntimeException fault) {
            throw PbsError.SYSTEM.saying("cannot replay the %s event at offset %d of %s: %s"
                    .formatted(event.type(), event.offset(), event.shard(), fault));
        }
    }

    /** Of the last event applied. */
    public long sequence() {
        return state.sequence();
    }

    public SortedMap<String, Row> rows() {
        return store.rows();
    }
}
