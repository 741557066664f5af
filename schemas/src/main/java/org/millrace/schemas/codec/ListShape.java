package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** A {@code List}. */
record ListShape(Shape item) implements Shape {
    @Override
    public Schema schema() {
        return Schema.createArray(item.schema());
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        List<?> items = (List<?>) requireNonNull(value);
        out.writeArrayStart();
        out.setItemCount(items.size());
        for (Object each : items) {
            out.startItem();
            item.write(each, out);
        }
        out.writeArrayEnd();
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        if (written.getType() != Schema.Type.ARRAY) {
            return Shape.unreadable(written);
        }
        Reader itemReader = item.readerOf(written.getElementType());
        return in -> {
            List<Object> items = new ArrayList<>();
            Decoder avro = in.avro();
            for (long left = avro.readArrayStart(); left > 0; left = left == 1 ? avro.arrayNext() : left - 1) {
                items.add(requireNonNull(itemReader.read(in)));
                Shape.plausible(items.size());
            }
            return List.copyOf(items);
        };
    }

    @Override
    public JsonNode toJson(@Nullable Object value) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        ((List<?>) requireNonNull(value)).forEach(each -> json.add(item.toJson(each)));
        return json;
    }

    @Override
    public Object fromJson(JsonNode json, JsonPlace place) {
        if (!json.isArray()) {
            throw place.expected("a list", json);
        }
        List<Object> items = new ArrayList<>();
        json.forEach(each -> items.add(requireNonNull(item.fromJson(each, place.item(items.size())))));
        return List.copyOf(items);
    }
}
