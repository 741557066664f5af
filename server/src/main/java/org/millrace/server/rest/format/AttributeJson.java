package org.millrace.server.rest.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.NoSuchElementException;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;

/** Attributes as typed JSON: sizes in bytes, lengths of time in seconds, and moments in seconds since 1970. */
public final class AttributeJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private AttributeJson() {}

    /** {@code id} and {@code attributes}, where the parts of an attribute are the members of one object. */
    public static ObjectNode of(Status status) {
        ObjectNode json = NODES.objectNode().put("id", status.name());
        ObjectNode attributes = json.putObject("attributes");
        for (Attribute attribute : status.attributes()) {
            String part = AttributeTable.partOf(attribute.name());
            if (part.isEmpty()) {
                attributes.set(attribute.name(), valueOf(attribute));
            } else {
                attributes
                        .withObjectProperty(AttributeTable.baseOf(attribute.name()))
                        .set(part, valueOf(attribute));
            }
        }
        return json;
    }

    static JsonNode valueOf(Attribute attribute) {
        ValueType type = attribute.type();
        String text = attribute.value();
        try {
            return switch (type) {
                case LONG, TIMESTAMP, SIZE, DURATION -> NODES.numberNode(type.amount(text));
                case FLOAT -> NODES.numberNode(Double.parseDouble(text));
                case BOOLEAN -> NODES.booleanNode(text.equalsIgnoreCase("true"));
                case STRING -> NODES.textNode(text);
                case STRING_ARRAY ->
                    NODES.arrayNode()
                            .addAll(ValueType.items(text).stream()
                                    .map(NODES::textNode)
                                    .toList());
            };
        } catch (NumberFormatException | NoSuchElementException retyped) {
            // A node's value lags for a moment after its resource is given another type.
            return NODES.textNode(text);
        }
    }
}
