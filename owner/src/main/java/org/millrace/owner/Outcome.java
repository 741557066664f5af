package org.millrace.owner;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;

/**
 * All that one command led to. It is stored whole or not at all.
 *
 * @param writes changes to the shard's store, by key; an empty value removes the row
 * @param failure why the command could not be decided, for the dead-letter topic
 */
public record Outcome(
        List<EventRecord> events,
        List<Message> messages,
        SortedMap<String, Optional<Row>> writes,
        @Nullable String failure) {
    /** A command for a shard, with the id of the object that it is about. */
    public record Message(ShardId to, String key, CommandRecord record) {}

    public void writeTo(Store store) {
        writes.forEach((key, row) -> row.ifPresentOrElse(value -> store.put(key, value), () -> store.remove(key)));
    }
}
