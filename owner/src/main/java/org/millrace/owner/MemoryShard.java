package org.millrace.owner;

import java.time.Instant;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;

/** A shard with its store on the heap, for simulations and tests. */
public final class MemoryShard<S> {
    private final MemoryStore store = new MemoryStore();
    private final Owner<S> owner;
    private final ShardId id;
    private final Layout layout;
    private Shard<S> shard;

    public MemoryShard(Owner<S> owner, ShardId id, Layout layout) {
        this.owner = owner;
        this.id = id;
        this.layout = layout;
        this.shard = new Shard<>(owner, id, layout, store);
    }

    public Outcome handle(CommandRecord input, Instant now) {
        Outcome outcome = shard.handle(input, now);
        outcome.writeTo(store);
        return outcome;
    }

    /** Forgets all that is not in the store, as when a shard moves to another server. */
    public void restart() {
        shard = new Shard<>(owner, id, layout, store);
    }

    public Optional<Instant> nextDeadline() {
        return shard.nextDeadline();
    }

    public ShardState<S> state() {
        return shard.state();
    }

    public SortedMap<String, Row> rows() {
        return store.rows();
    }
}
