package org.millrace.schemas.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;

/** How one Java type is written in Avro, and read back from any version of its schema. */
interface Shape {
    Schema schema();

    void write(@Nullable Object value, Encoder out) throws IOException;

    JsonNode toJson(@Nullable Object value);

    @Nullable
    Object fromJson(JsonNode json, JsonPlace place);

    /** Reads what was written with another version of this shape's schema, which is not a union. */
    Reader readerOfBranch(Schema written);

    default Reader readerOf(Schema written) {
        if (!written.isUnion()) {
            return readerOfBranch(written);
        }
        List<Reader> branches =
                written.getTypes().stream().map(this::readerOfBranch).toList();
        return in -> branches.get(in.avro().readIndex()).read(in);
    }

    /** A length that was read, checked so that garbage cannot ask for gigabytes. */
    static int plausible(long length) {
        if (length < 0 || length > 2L * Limits.RECORD_BYTES) {
            throw new UnreadableRecordException("a value is longer than any record");
        }
        return (int) length;
    }

    /** For a writer that has something this release does not know. It fails only if such a value is met. */
    static Reader unreadable(Schema written) {
        return in -> {
            throw new UnreadableRecordException("unknown type " + written.getFullName());
        };
    }

    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(Input in) throws IOException;
    }
}
