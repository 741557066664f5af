package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Knows the shared records of one type that were read lately by their bytes, and does not decode them again. No value's
 * Avro bytes are the beginning of another's. Threads may race here: the worst outcome is a second decoding.
 */
final class RecentDecodings implements Shape.Reader {
    private static final int SLOTS = 8;

    private record Entry(byte[] bytes, Object value) {}

    private final @Nullable Entry[] recent = new Entry[SLOTS];
    private final Shape.Reader reader;
    private int nextSlot;

    RecentDecodings(Shape.Reader reader) {
        this.reader = reader;
    }

    @Override
    public Object read(Input in) throws IOException {
        for (Entry entry : recent) {
            if (entry != null && in.skip(entry.bytes())) {
                return entry.value();
            }
        }
        int start = in.position();
        Object value = SharedRecords.of(requireNonNull(reader.read(in)));
        int slot = nextSlot;
        recent[slot] = new Entry(in.readSince(start), value);
        nextSlot = (slot + 1) % SLOTS;
        return value;
    }
}
