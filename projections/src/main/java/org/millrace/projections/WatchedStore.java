package org.millrace.projections;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.MemoryStore;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.Row;

/** A store on the heap that remembers what each event wrote, so that indexes follow an owner's own appliers. */
final class WatchedStore implements Store {
    private final MemoryStore rows = new MemoryStore();
    private List<RowChange> changes = new ArrayList<>();

    @Override
    public @Nullable Row get(String key) {
        return rows.get(key);
    }

    @Override
    public void put(String key, Row row) {
        changes.add(new RowChange(rows.get(key), row));
        rows.put(key, row);
    }

    @Override
    public void remove(String key) {
        Row before = rows.get(key);
        if (before != null) {
            changes.add(new RowChange(before, null));
            rows.remove(key);
        }
    }

    @Override
    public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
        return rows.range(from, to, limit);
    }

    /** The writes since the last call, in order. */
    List<RowChange> takeChanges() {
        List<RowChange> taken = changes;
        changes = new ArrayList<>();
        return taken;
    }

    SortedMap<String, Row> copyOfRows() {
        return new TreeMap<>(rows.rows());
    }
}
