package org.millrace.projections;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.Row;
import org.pcollections.TreePMap;

/**
 * A store on the heap that remembers what each event wrote, so that indexes follow an owner's own appliers. A write
 * leaves the earlier rows as they were, so a copy costs nothing.
 */
final class WatchedStore implements Store {
    private TreePMap<String, Row> rows;
    private List<RowChange> changes = new ArrayList<>();

    WatchedStore(TreePMap<String, Row> rows) {
        this.rows = rows;
    }

    @Override
    public @Nullable Row get(String key) {
        return rows.get(key);
    }

    @Override
    public void put(String key, Row row) {
        changes.add(new RowChange(rows.get(key), row));
        rows = rows.plus(key, row);
    }

    @Override
    public void remove(String key) {
        Row before = rows.get(key);
        if (before != null) {
            changes.add(new RowChange(before, null));
            rows = rows.minus(key);
        }
    }

    @Override
    public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
        List<Map.Entry<String, Row>> found = new ArrayList<>();
        Iterator<Map.Entry<String, Row>> entries =
                rows.subMap(from, to).entrySet().iterator();
        while (found.size() < limit && entries.hasNext()) {
            found.add(entries.next());
        }
        return found;
    }

    /** The writes since the last call, in order. */
    List<RowChange> takeChanges() {
        List<RowChange> taken = changes;
        changes = new ArrayList<>();
        return taken;
    }

    TreePMap<String, Row> rows() {
        return rows;
    }
}
