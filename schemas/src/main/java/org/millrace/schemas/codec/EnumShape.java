package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** An enum, matched across versions by its constants' names. */
final class EnumShape implements Shape {
    private final Map<String, Object> constants = new LinkedHashMap<>();
    private final Schema schema;

    EnumShape(Class<?> type, String namespace) {
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        schema = Schema.createEnum(type.getSimpleName(), null, namespace, List.copyOf(constants.keySet()));
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        out.writeEnum(schema.getEnumOrdinal(((Enum<?>) requireNonNull(value)).name()));
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        if (written.getType() != Schema.Type.ENUM) {
            return Shape.unreadable(written);
        }
        List<String> symbols = written.getEnumSymbols();
        return in -> {
            String symbol = symbols.get(in.avro().readEnum());
            Object constant = constants.get(symbol);
            if (constant == null) {
                throw new UnreadableRecordException("unknown " + schema.getName() + " " + symbol);
            }
            return constant;
        };
    }

    @Override
    public JsonNode toJson(@Nullable Object value) {
        return JsonNodeFactory.instance.textNode(((Enum<?>) requireNonNull(value)).name());
    }

    @Override
    public Object fromJson(JsonNode json, JsonPlace place) {
        String name = JsonScalars.text(json, place);
        return Optional.ofNullable(constants.get(name)).orElseThrow(() -> place.unknown(name, constants.keySet()));
    }
}
