package org.millrace.owner.table;

import java.util.List;
import java.util.Optional;
import org.millrace.schemas.envelope.Row;

/** The rows of one type in a shard's store. */
public final class Table<R extends Row> {
    /** Sorts after every character of a key. */
    private static final String END = "~";

    private final Store store;
    private final String prefix;
    private final Class<R> type;

    /** The name is part of the stored format, and unique within an owner. */
    public Table(Store store, String name, Class<R> type) {
        this.store = store;
        this.prefix = name + ":";
        this.type = type;
    }

    public Optional<R> get(Key key) {
        return Optional.ofNullable(store.get(prefix + key)).map(type::cast);
    }

    public void put(Key key, R row) {
        store.put(prefix + key, row);
    }

    public void remove(Key key) {
        store.remove(prefix + key);
    }

    /** The first rows whose keys start with {@code under}. */
    public List<R> first(Key under, int limit) {
        return rows(prefix + under, prefix + under + END, limit);
    }

    /** The first rows under a prefix that come after {@code last} and all keys that start with it. */
    public List<R> after(Key under, Key last, int limit) {
        return rows(prefix + last + END, prefix + under + END, limit);
    }

    public List<R> all() {
        return first(Key.ALL, Integer.MAX_VALUE);
    }

    public void removeFirst(Key under, int limit) {
        store.range(prefix + under, prefix + under + END, limit).forEach(entry -> store.remove(entry.getKey()));
    }

    private List<R> rows(String from, String to, int limit) {
        return store.range(from, to, limit).stream()
                .map(entry -> type.cast(entry.getValue()))
                .toList();
    }
}
