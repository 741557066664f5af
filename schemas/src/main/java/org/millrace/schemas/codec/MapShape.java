package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** A {@code SortedMap} with text keys. Being sorted, equal maps give equal bytes. */
record MapShape(Shape entry) implements Shape {
    @Override
    public Schema schema() {
        return Schema.createMap(entry.schema());
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        SortedMap<?, ?> entries = (SortedMap<?, ?>) requireNonNull(value);
        out.writeMapStart();
        out.setItemCount(entries.size());
        for (Map.Entry<?, ?> each : entries.entrySet()) {
            out.startItem();
            out.writeString((String) each.getKey());
            entry.write(each.getValue(), out);
        }
        out.writeMapEnd();
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        if (written.getType() != Schema.Type.MAP) {
            return Shape.unreadable(written);
        }
        Reader entryReader = entry.readerOf(written.getValueType());
        return in -> {
            SortedMap<String, Object> entries = new TreeMap<>();
            Decoder avro = in.avro();
            for (long left = avro.readMapStart(); left > 0; left = left == 1 ? avro.mapNext() : left - 1) {
                entries.put(in.readString(), requireNonNull(entryReader.read(in)));
            }
            return entries;
        };
    }

    @Override
    public JsonNode toJson(@Nullable Object value) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ((SortedMap<?, ?>) requireNonNull(value)).forEach((key, each) -> json.set((String) key, entry.toJson(each)));
        return json;
    }

    @Override
    public Object fromJson(JsonNode json, JsonPlace place) {
        if (!json.isObject()) {
            throw place.expected("an object", json);
        }
        SortedMap<String, Object> entries = new TreeMap<>();
        for (Map.Entry<String, JsonNode> each : json.properties()) {
            entries.put(each.getKey(), requireNonNull(entry.fromJson(each.getValue(), place.member(each.getKey()))));
        }
        return entries;
    }
}
