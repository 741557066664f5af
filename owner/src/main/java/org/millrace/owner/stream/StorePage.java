package org.millrace.owner.stream;

import java.util.Map;
import java.util.SortedMap;
import org.millrace.schemas.codec.RecordCodec;

/**
 * A stretch of a live store, as it was between two commands.
 *
 * @param lastEvent the store's {@code last-event} row at that moment, or no bytes if it had none
 * @param rows as they are stored
 * @param last no row follows these
 */
@SuppressWarnings("ArrayRecordComponent") // Pages are not compared.
public record StorePage(byte[] lastEvent, SortedMap<String, byte[]> rows, boolean last) {
    public static final RecordCodec<StorePage> CODEC = new RecordCodec<>(StorePage.class, "StorePage", Map.of());
}
