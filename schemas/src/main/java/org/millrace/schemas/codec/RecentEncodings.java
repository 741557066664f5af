package org.millrace.schemas.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the bytes of the shared records of one type that were written lately, since a job's request is written at each
 * of its steps. Threads may race here: the worst outcome is a second encoding.
 */
final class RecentEncodings {
    private static final int SLOTS = 64;
    private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(128);

    private record Entry(Object value, byte[] bytes) {}

    private final @Nullable Entry[] recent = new Entry[SLOTS];
    private final ScalarShape.Writer writer;

    RecentEncodings(ScalarShape.Writer writer) {
        this.writer = writer;
    }

    @SuppressWarnings("ReferenceEquality") // Comparing them would cost as much as writing.
    void write(Object value, Encoder out) throws IOException {
        int slot = System.identityHashCode(value) & (SLOTS - 1);
        Entry entry = recent[slot];
        if (entry == null || entry.value() != value) {
            entry = new Entry(value, encode(value));
            recent[slot] = entry;
        }
        out.writeFixed(entry.bytes());
    }

    private byte[] encode(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        Encoder encoder = ENCODERS.binaryEncoder(bytes, null);
        writer.write(value, encoder);
        encoder.flush();
        return bytes.toByteArray();
    }
}
