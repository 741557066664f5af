package org.millrace.projections;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;

/** The stored events, for questions about the past. */
@FunctionalInterface
public interface EventLog {
    /** Gives the shard's events in order, from one time to another, both included. */
    void read(ShardId shard, Instant from, Instant to, Consumer<EventRecord> reader);

    /** The time before which events may be gone, unless all are kept. */
    default Optional<Instant> trimmedBefore() {
        return Optional.empty();
    }
}
