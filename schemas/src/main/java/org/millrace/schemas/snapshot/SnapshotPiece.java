package org.millrace.schemas.snapshot;

import java.time.Instant;
import java.util.List;

/** A stretch of one section of a snapshot, small enough for one record. */
public record SnapshotPiece(List<Entry> entries) {
    /**
     * @param key of a row; empty for a {@link SnapshotItem}
     * @param value in the Confluent wire format
     */
    @SuppressWarnings("ArrayRecordComponent") // Entries are not compared.
    public record Entry(String key, byte[] value) {}

    /** The key of a piece's record. */
    public static String key(Instant takenAt, String section, int index) {
        return takenAt.toEpochMilli() + "#" + section + "#" + index;
    }
}
