package org.millrace.owner.table;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Row;

/** A shard's rows by key, in key order. Keys are ASCII, so every implementation orders them alike. */
public interface Store {
    @Nullable
    Row get(String key);

    void put(String key, Row row);

    void remove(String key);

    /** At most {@code limit} rows from key {@code from} up to, but not including, key {@code to}. */
    List<Map.Entry<String, Row>> range(String from, String to, int limit);
}
