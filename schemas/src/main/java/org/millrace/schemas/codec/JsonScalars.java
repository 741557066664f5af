package org.millrace.schemas.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import org.apache.avro.Schema;

/** The JSON of values with no parts. Times are ISO 8601, and bytes are base64. */
final class JsonScalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private JsonScalars() {}

    static JsonNode write(Schema schema, Object value) {
        return switch (schema.getType()) {
            case BOOLEAN -> NODES.booleanNode((Boolean) value);
            case INT -> NODES.numberNode((Integer) value);
            case LONG -> value instanceof Long number ? NODES.numberNode(number) : NODES.textNode(value.toString());
            case DOUBLE -> NODES.numberNode((Double) value);
            case BYTES -> NODES.textNode(Base64.getEncoder().encodeToString((byte[]) value));
            default -> NODES.textNode((String) value);
        };
    }

    static Object read(Schema schema, JsonNode json, JsonPlace place) {
        if (schema.getLogicalType() != null) {
            return time(json, place);
        }
        return switch (schema.getType()) {
            case BOOLEAN ->
                checked(json.isBoolean(), "true or false", json, place).booleanValue();
            case INT ->
                checked(json.isIntegralNumber() && json.canConvertToInt(), "a 32-bit whole number", json, place)
                        .intValue();
            case LONG ->
                checked(json.isIntegralNumber() && json.canConvertToLong(), "a 64-bit whole number", json, place)
                        .longValue();
            case DOUBLE -> checked(json.isNumber(), "a number", json, place).doubleValue();
            case BYTES -> bytes(json, place);
            default -> text(json, place);
        };
    }

    static String text(JsonNode json, JsonPlace place) {
        return checked(json.isTextual(), "text", json, place).textValue();
    }

    private static JsonNode checked(boolean fits, String wanted, JsonNode json, JsonPlace place) {
        if (!fits) {
            throw place.expected(wanted, json);
        }
        return json;
    }

    private static Instant time(JsonNode json, JsonPlace place) {
        try {
            return Instant.ofEpochMilli(
                    OffsetDateTime.parse(json.asText()).toInstant().toEpochMilli());
        } catch (DateTimeException | ArithmeticException malformed) {
            throw place.expected("a time such as 2030-01-31T12:00:00Z", json);
        }
    }

    private static byte[] bytes(JsonNode json, JsonPlace place) {
        try {
            return Base64.getDecoder().decode(text(json, place));
        } catch (IllegalArgumentException malformed) {
            throw place.expected("base64", json);
        }
    }
}
