package org.millrace.schemas.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;

/** Avro's decoder over one record, with a view of the bytes by which a value that was read before is known again. */
final class Input {
    private final byte[] bytes;
    private final int end;
    private final BinaryDecoder decoder;

    Input(ByteBuffer record) {
        bytes = record.array();
        int start = record.arrayOffset() + record.position();
        end = start + record.remaining();
        decoder = DecoderFactory.get().binaryDecoder(bytes, start, record.remaining(), null);
    }

    Decoder avro() {
        return decoder;
    }

    int position() throws IOException {
        return end - decoder.inputStream().available();
    }

    /** Passes over these bytes, if they come next. */
    boolean skip(byte[] expected) throws IOException {
        int from = position();
        int to = from + expected.length;
        boolean comeNext = to <= end && Arrays.equals(bytes, from, to, expected, 0, expected.length);
        if (comeNext) {
            decoder.skipFixed(expected.length);
        }
        return comeNext;
    }

    byte[] readSince(int position) throws IOException {
        return Arrays.copyOfRange(bytes, position, position());
    }

    String readString() throws IOException {
        int length = Shape.plausible(decoder.readLong());
        int from = position();
        decoder.skipFixed(length);
        return SharedStrings.of(bytes, from, from + length);
    }

    byte[] readBytes() throws IOException {
        byte[] value = new byte[Shape.plausible(decoder.readLong())];
        decoder.readFixed(value);
        return value;
    }
}
