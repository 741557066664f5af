package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Turns one type of record into Avro and back. Its schema is derived from the record's components. */
public final class RecordCodec<T> {
    /** Unbuffered, each byte would take the stream's lock. Most records are small. */
    private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(256);

    private final Class<T> type;
    private final RecordShape shape;

    /**
     * @param name of the schema
     * @param openTypes for each interface that is not sealed, the sealed families that it stands for here
     */
    public RecordCodec(Class<T> type, String name, Map<Class<?>, List<Class<?>>> openTypes) {
        this.type = type;
        this.shape = new Shapes(openTypes).root(type, name);
    }

    public Schema schema() {
        return shape.schema();
    }

    public void write(T value, OutputStream out) {
        try {
            Encoder encoder = ENCODERS.binaryEncoder(out, null);
            shape.write(value, encoder);
            encoder.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Reads records that were written with this version of the schema, be it older or newer. */
    public Function<ByteBuffer, T> readerOf(Schema written) {
        Shape.Reader reader = shape.readerOf(written);
        return bytes -> {
            try {
                return type.cast(requireNonNull(reader.read(new Input(bytes))));
            } catch (UnreadableRecordException explained) {
                throw explained;
            } catch (IOException | RuntimeException garbled) {
                throw new UnreadableRecordException("not Avro of schema " + written.getName(), garbled);
            }
        };
    }

    /** Plain JSON: a member of a sealed family is an object with a {@code type}, a time is ISO 8601, bytes are base64. */
    public ObjectNode toJson(T value) {
        return shape.toJson(value);
    }

    /**
     * Reads plain JSON. A member that is left out is null, empty or false if it can be.
     *
     * @throws PbsException that names the place of the fault
     */
    public T fromJson(JsonNode json) {
        return fromJson(json, Map.of());
    }

    /** @param textForms for the records that may also be written as one string, such as a job's id, how to read it */
    public T fromJson(JsonNode json, Map<Class<?>, Function<String, ?>> textForms) {
        return type.cast(shape.fromJson(json, new JsonPlace("", textForms)));
    }
}
