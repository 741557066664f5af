package org.millrace.schemas.envelope;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ConfigObject;

/** Rows that every owner stores. */
public sealed interface CommonRow extends Row {
    /** The sequence number of the shard's last event. */
    record LastEvent(long sequence) implements CommonRow {}

    /** The offset of the shard's last command. It is the only row that does not come from events. */
    record LastInput(long offset) implements CommonRow {}

    /** A request that was taken, and its answer if that was given at once. */
    record Receipt(
            Instant takenAt,
            @Nullable Answer answer,
            @Nullable String digest) implements CommonRow {}

    record ConfigRow(ConfigObject object) implements CommonRow {}
}
