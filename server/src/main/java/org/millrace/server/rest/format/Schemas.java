package org.millrace.server.rest.format;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ValueType;

/** Builds JSON Schemas, from the attribute tables and from records. */
public final class Schemas {
    public static final String PREFIX = "#/components/schemas/";

    private Schemas() {}

    public static ObjectNode typed(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type);
    }

    public static ObjectNode anyOfTypes(String... types) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        Stream.of(types).forEach(schema.putArray("type")::add);
        return schema;
    }

    public static ObjectNode ref(String name) {
        return JsonNodeFactory.instance.objectNode().put("$ref", PREFIX + name);
    }

    public static ObjectNode listOf(ObjectNode items) {
        return typed("array").set("items", items);
    }

    public static ObjectNode mapOf(ObjectNode values) {
        return typed("object").set("additionalProperties", values);
    }

    public static ObjectNode words(List<String> words) {
        ObjectNode schema = typed("string");
        words.forEach(schema.putArray("enum")::add);
        return schema;
    }

    /** An object with these members and no others. */
    public static ObjectNode object(Map<String, ObjectNode> members, String... required) {
        ObjectNode schema = typed("object").put("additionalProperties", false);
        schema.putObject("properties").setAll(new TreeMap<>(members));
        Stream.of(required).forEach(name -> schema.withArrayProperty("required").add(name));
        return schema;
    }

    /** What {@link AttributeJson} writes. */
    public static ObjectNode statusOf(AttributeTable table) {
        Map<String, ObjectNode> attributes = new HashMap<>();
        table.all().forEach(row -> attributes.put(row.name(), shown(row).put("description", row.doc())));
        return object(Map.of("id", typed("string"), "attributes", object(attributes)), "id", "attributes");
    }

    /** What {@link AttributeTexts} reads. */
    public static ObjectNode settingsOf(AttributeTable table) {
        ObjectNode schema = mapOf(anyValue())
                .put("description", "By PBS name. A part is nested, or named like `Resource_List.ncpus`.");
        ObjectNode members = schema.putObject("properties");
        for (AttributeDef row : table.all()) {
            if (!row.isReadOnly() || row.shape() == AttributeDef.Shape.VARIABLES) {
                members.set(row.name(), anyValue().put("description", row.doc()));
            }
        }
        return schema;
    }

    private static ObjectNode anyValue() {
        return anyOfTypes("string", "number", "boolean", "array", "object", "null");
    }

    private static ObjectNode shown(AttributeDef row) {
        return switch (row.shape()) {
            case VALUE -> ofValues(row.type());
            case LIMITS -> ofValues(ValueType.STRING_ARRAY);
            case RESOURCE_LIMITS -> mapOf(ofValues(ValueType.STRING_ARRAY));
            case RESOURCES -> mapOf(anyOfTypes("string", "number", "boolean", "array"));
            case VARIABLES, NUMBERED -> mapOf(typed("string"));
        };
    }

    private static ObjectNode ofValues(ValueType type) {
        return switch (type) {
            case LONG, SIZE, DURATION, TIMESTAMP -> typed("integer").put("format", "int64");
            case FLOAT -> typed("number");
            case BOOLEAN -> typed("boolean");
            case STRING -> typed("string");
            case STRING_ARRAY -> listOf(typed("string"));
        };
    }

    /**
     * A record as Jackson reads it. Flags, collections and nullable members may be left out.
     *
     * @param given members that come from somewhere else
     * @param defaulted members that have a default
     */
    public static ObjectNode ofRecord(Class<?> type, Set<String> given, Set<String> defaulted) {
        Map<String, ObjectNode> members = new HashMap<>();
        List<String> required = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            if (!given.contains(component.getName())) {
                members.put(component.getName(), of(component.getGenericType()));
                if (isNeeded(component) && !defaulted.contains(component.getName())) {
                    required.add(component.getName());
                }
            }
        }
        return object(members, required.toArray(String[]::new));
    }

    private static boolean isNeeded(RecordComponent component) {
        return component.getType() != boolean.class
                && !(component.getGenericType() instanceof ParameterizedType)
                && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    private static ObjectNode of(Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] arguments = container.getActualTypeArguments();
            return arguments.length == 2 ? mapOf(of(arguments[1])) : listOf(of(arguments[0]));
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            return ofRecord(plain, Set.of(), Set.of());
        }
        if (plain.isEnum()) {
            return words(
                    Stream.of(plain.getEnumConstants()).map(String::valueOf).toList());
        }
        return switch (plain.getSimpleName()) {
            case "boolean", "Boolean" -> typed("boolean");
            case "int", "long", "Integer", "Long" -> typed("integer");
            case "double", "Double" -> typed("number");
            case "byte[]" -> typed("string").put("contentEncoding", "base64");
            default -> typed("string");
        };
    }
}
