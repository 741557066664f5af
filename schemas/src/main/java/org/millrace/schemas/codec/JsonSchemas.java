package org.millrace.schemas.codec;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.apache.avro.Schema;

/** Describes the plain JSON of codecs' records in JSON Schema 2020-12, which OpenAPI 3.1 uses too. */
public final class JsonSchemas {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final String referencePrefix;
    private final ObjectNode definitions = NODES.objectNode();

    /** @param referencePrefix where the caller will put the {@link #definitions}, such as {@code #/$defs/} */
    public JsonSchemas(String referencePrefix) {
        this.referencePrefix = referencePrefix;
    }

    /** A reference to the schema of this codec's records. */
    public ObjectNode of(RecordCodec<?> codec) {
        return of(codec.schema());
    }

    /** Every record that has been referred to, by its full Avro name. */
    public ObjectNode definitions() {
        return definitions;
    }

    private ObjectNode of(Schema avro) {
        return switch (avro.getType()) {
            case NULL -> typed("null");
            case BOOLEAN -> typed("boolean");
            case INT, LONG ->
                avro.getLogicalType() == null
                        ? typed("integer")
                        : typed("string").put("format", "date-time");
            case FLOAT, DOUBLE -> typed("number");
            case STRING -> typed("string");
            case BYTES, FIXED -> typed("string").put("contentEncoding", "base64");
            case ARRAY -> typed("array").set("items", of(avro.getElementType()));
            case MAP -> typed("object").set("additionalProperties", of(avro.getValueType()));
            case ENUM -> oneOfWords(avro.getEnumSymbols());
            case RECORD -> reference(avro);
            case UNION -> union(avro);
        };
    }

    private static ObjectNode typed(String type) {
        return NODES.objectNode().put("type", type);
    }

    private static ObjectNode oneOfWords(List<String> words) {
        ObjectNode schema = typed("string");
        words.forEach(schema.putArray("enum")::add);
        return schema;
    }

    private ObjectNode reference(Schema record) {
        if (!definitions.has(record.getFullName())) {
            ObjectNode schema = definitions.putObject(record.getFullName()).put("type", "object");
            ObjectNode properties = schema.putObject("properties");
            ArrayNode required = schema.putArray("required");
            for (Schema.Field field : record.getFields()) {
                properties.set(field.name(), of(field.schema()));
                if (!field.hasDefaultValue()) {
                    required.add(field.name());
                }
            }
        }
        return NODES.objectNode().put("$ref", referencePrefix + record.getFullName());
    }

    private ObjectNode union(Schema union) {
        boolean tagged = union.getTypes().size() > (union.isNullable() ? 2 : 1);
        ObjectNode schema = NODES.objectNode();
        ArrayNode choices = schema.putArray("anyOf");
        for (Schema branch : union.getTypes()) {
            ObjectNode choice = of(branch);
            if (tagged && branch.getType() == Schema.Type.RECORD) {
                choice.putObject("properties").set(UnionShape.TAG, oneOfWords(List.of(branch.getName())));
                choice.putArray("required").add(UnionShape.TAG);
            }
            choices.add(choice);
        }
        return schema;
    }
}
