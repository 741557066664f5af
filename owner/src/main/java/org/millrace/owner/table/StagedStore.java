package org.millrace.owner.table;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.Row;

/** Holds a step's writes back from a store until the step is known to be good. */
public final class StagedStore implements Store {
    private final Store committed;
    private final NavigableMap<String, Optional<Row>> writes = new TreeMap<>();

    public StagedStore(Store committed) {
        this.committed = committed;
    }

    @Override
    public @Nullable Row get(String key) {
        Optional<Row> written = writes.get(key);
        try {
            return written == null ? committed.get(key) : written.orElse(null);
        } catch (RuntimeException failure) {
            throw unlessLasting(failure);
        }
    }

    private List<Map.Entry<String, Row>> committedRange(String from, String to, int limit) {
        try {
            return committed.range(from, to, limit);
        } catch (RuntimeException failure) {
            throw unlessLasting(failure);
        }
    }

    /** A damaged row would fail its command every time, and so stop the shard. */
    private static RuntimeException unlessLasting(RuntimeException failure) {
        return failure instanceof UnreadableRecordException ? failure : new StoreFailure(failure);
    }

    @Override
    public void put(String key, Row row) {
        writes.put(key, Optional.of(row));
    }

    @Override
    public void remove(String key) {
        writes.put(key, Optional.empty());
    }

    @Override
    public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
        SortedMap<String, Optional<Row>> written = writes.subMap(from, to);
        if (written.isEmpty()) {
            return committedRange(from, to, limit);
        }
        // Each write may hide one committed row.
        int enough = (int) Math.min(Integer.MAX_VALUE, (long) limit + written.size());
        MemoryStore merged = new MemoryStore();
        committedRange(from, to, enough).forEach(entry -> merged.put(entry.getKey(), entry.getValue()));
        written.forEach((key, row) -> row.ifPresentOrElse(value -> merged.put(key, value), () -> merged.remove(key)));
        return merged.range(from, to, limit);
    }

    /** The writes since the last call, by key; an empty value removes the row. They are no longer held here. */
    public SortedMap<String, Optional<Row>> takeWrites() {
        SortedMap<String, Optional<Row>> taken = new TreeMap<>(writes);
        writes.clear();
        return taken;
    }
}
