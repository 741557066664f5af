package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** A value with no parts. */
record ScalarShape(Schema schema, Writer writer, Shape.Reader reader) implements Shape {
    private static final Schema TIMESTAMP = LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
    private static final Shape BOOLEAN = plain(
            Schema.Type.BOOLEAN,
            (value, out) -> out.writeBoolean((Boolean) value),
            in -> in.avro().readBoolean());
    private static final Shape INT = plain(
            Schema.Type.INT,
            (value, out) -> out.writeInt((Integer) value),
            in -> in.avro().readInt());
    private static final Shape LONG = plain(
            Schema.Type.LONG,
            (value, out) -> out.writeLong((Long) value),
            in -> in.avro().readLong());
    private static final Shape DOUBLE = plain(
            Schema.Type.DOUBLE,
            (value, out) -> out.writeDouble((Double) value),
            in -> in.avro().readDouble());

    static final Map<Class<?>, Shape> BY_CLASS = Map.ofEntries(
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(
                    String.class,
                    plain(Schema.Type.STRING, (value, out) -> out.writeString((String) value), Input::readString)),
            Map.entry(
                    byte[].class,
                    plain(Schema.Type.BYTES, (value, out) -> out.writeBytes((byte[]) value), Input::readBytes)),
            Map.entry(
                    Instant.class,
                    new ScalarShape(
                            TIMESTAMP,
                            (value, out) -> out.writeLong(((Instant) value).toEpochMilli()),
                            in -> Instant.ofEpochMilli(in.avro().readLong()))));

    @FunctionalInterface
    interface Writer {
        void write(Object value, Encoder out) throws IOException;
    }

    private static Shape plain(Schema.Type type, Writer writer, Reader reader) {
        return new ScalarShape(Schema.create(type), writer, reader);
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        writer.write(requireNonNull(value), out);
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        return written.getType() == schema.getType() ? reader : Shape.unreadable(written);
    }

    @Override
    public JsonNode toJson(@Nullable Object value) {
        return JsonScalars.write(schema, requireNonNull(value));
    }

    @Override
    public Object fromJson(JsonNode json, JsonPlace place) {
        return JsonScalars.read(schema, json, place);
    }
}
