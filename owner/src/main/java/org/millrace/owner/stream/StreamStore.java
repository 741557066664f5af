package org.millrace.owner.stream;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Store;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;

/** A shard's rows in its Kafka Streams store, with those used lately kept decoded. */
final class StreamStore implements Store {
    /** With the bytes, this bounds how long a look at the store keeps commands waiting. */
    static final int PAGE_ROWS = 5000;

    private static final int PAGE_BYTES = 2 << 20;
    private static final int RECENT_ROWS = 1024;

    private final KeyValueStore<String, byte[]> bytes;
    private final WireFormat<RowRecord> format;
    private final Map<String, Row> recent = new LinkedHashMap<>(RECENT_ROWS, 0.75f, true) {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Row> eldest) {
            return size() > RECENT_ROWS;
        }
    };

    StreamStore(KeyValueStore<String, byte[]> bytes, WireFormat<RowRecord> format) {
        this.bytes = bytes;
        this.format = format;
    }

    @Override
    public @Nullable Row get(String key) {
        return recent.computeIfAbsent(key, this::read);
    }

    private @Nullable Row read(String key) {
        byte[] stored = bytes.get(key);
        return stored == null ? null : format.decode(stored).row();
    }

    byte[] encode(Row row) {
        return format.encode(new RowRecord(row));
    }

    @Override
    public void put(String key, Row row) {
        put(key, row, encode(row));
    }

    void put(String key, Row row, byte[] encoded) {
        bytes.put(key, encoded);
        recent.put(key, row);
    }

    @Override
    public void remove(String key) {
        // Unlike delete, this does not read the old value first.
        bytes.put(key, null);
        recent.remove(key);
    }

    /**
     * Hands the changed rows to the producer now. At a commit Streams would do so one shard after another, and wait for
     * the broker's disk each time. Its public interface cannot empty the cache short of flushing RocksDB too.
     */
    void flush() {
        ((CachedStateStore<?, ?>) bytes).flushCache();
    }

    /** The bytes as they are stored, not the rows that are kept decoded. */
    StorePage pageAfter(String key) {
        SortedMap<String, byte[]> rows = new TreeMap<>();
        byte[] lastEvent = Objects.requireNonNullElse(bytes.get("last-event:"), new byte[0]);
        // The least key that is greater than another is that one with a NUL added.
        try (KeyValueIterator<String, byte[]> entries = bytes.range(key + '\0', null)) {
            long size = 0;
            while (rows.size() < PAGE_ROWS && size < PAGE_BYTES && entries.hasNext()) {
                KeyValue<String, byte[]> entry = entries.next();
                rows.put(entry.key, entry.value);
                size += entry.value.length;
            }
            return new StorePage(lastEvent, rows, !entries.hasNext());
        }
    }

    @Override
    public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
        List<Map.Entry<String, Row>> found = new ArrayList<>();
        try (KeyValueIterator<String, byte[]> entries = bytes.range(from, to)) {
            while (found.size() < limit && entries.hasNext()) {
                KeyValue<String, byte[]> entry = entries.next();
                if (!entry.key.equals(to)) {
                    found.add(Map.entry(entry.key, format.decode(entry.value).row()));
                }
            }
        }
        return found;
    }
}
