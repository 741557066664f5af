package org.millrace.owner.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Row;

/** A store on the heap, for projections, replay and tests. */
public final class MemoryStore implements Store {
    private final NavigableMap<String, Row> rows = new TreeMap<>();

    @Override
    public @Nullable Row get(String key) {
        return rows.get(key);
    }

    @Override
    public void put(String key, Row row) {
        rows.put(key, row);
    }

    @Override
    public void remove(String key) {
        rows.remove(key);
    }

    @Override
    public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
        List<Map.Entry<String, Row>> found = new ArrayList<>();
        for (Map.Entry<String, Row> entry : rows.subMap(from, to).entrySet()) {
            if (found.size() == limit) {
                break;
            }
            found.add(Map.entry(entry.getKey(), entry.getValue()));
        }
        return found;
    }

    public SortedMap<String, Row> rows() {
        return Collections.unmodifiableSortedMap(rows);
    }
}
