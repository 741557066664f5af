package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.Version;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.server.http.Problems;
import org.millrace.server.rest.format.Schemas;

/** Describes operations in OpenAPI 3.1. */
final class OpenApi {
    private OpenApi() {}

    static ObjectNode of(List<Operation> operations) {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
        document.putObject("info")
                .put("title", "Millrace")
                .put("version", Version.MILLRACE)
                .put(
                        "description",
                        "Sizes are in bytes, lengths of time in seconds, and attributes' times in seconds since 1970.");
        document.putArray("servers").addObject().put("url", RestApi.ROOT);
        document.putArray("security").addObject().putArray("token");
        ObjectNode paths = document.putObject("paths");
        for (Operation operation : operations) {
            paths.withObjectProperty("/" + operation.path())
                    .set(operation.method().toLowerCase(Locale.ROOT), describe(operation));
        }
        ObjectNode components = document.putObject("components");
        components
                .putObject("securitySchemes")
                .putObject("token")
                .put("type", "http")
                .put("scheme", "bearer")
                .put("description", "From `millrace token`.");
        components.set("schemas", schemas());
        return document;
    }

    private static ObjectNode describe(Operation operation) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("operationId", idOf(operation))
                .put("summary", operation.summary());
        json.putArray("tags").add(operation.path().split("/")[0]);
        json.set("parameters", parametersOf(operation));
        ObjectNode body = operation.body();
        if (body != null) {
            json.putObject("requestBody")
                    .put("required", body.has("required"))
                    .putObject("content")
                    .putObject(Operation.JSON)
                    .set("schema", body);
        }
        ObjectNode responses = json.putObject("responses");
        ObjectNode content = responses
                .putObject(Integer.toString(operation.status()))
                .put("description", "Done.")
                .putObject("content");
        new TreeMap<>(operation.answers())
                .forEach((mediaType, schema) -> content.putObject(mediaType).set("schema", schema));
        responses
                .putObject("default")
                .put("description", "Refused, or failed.")
                .putObject("content")
                .putObject(Problems.MEDIA_TYPE)
                .set("schema", Schemas.ref("Problem"));
        return json;
    }

    /** {@code postJobsIdHold}. */
    private static String idOf(Operation operation) {
        return Stream.of(operation.path().split("\\W+"))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining("", operation.method().toLowerCase(Locale.ROOT), ""));
    }

    private static ArrayNode parametersOf(Operation operation) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        if (operation.path().contains("{id}")) {
            json.addObject()
                    .put("name", "id")
                    .put("in", "path")
                    .put("required", true)
                    .set("schema", Schemas.typed("string"));
        }
        Map<String, Parameter> byName = new LinkedHashMap<>();
        operation.parameters().forEach(parameter -> byName.put(parameter.name(), parameter));
        AttributeTable filters = operation.filters();
        if (filters != null) {
            filters.all().stream()
                    .filter(row -> row.shape() == AttributeDef.Shape.VALUE)
                    .forEach(row ->
                            byName.putIfAbsent(row.name(), Parameter.text(row.name(), "Only those with this value.")));
        }
        for (Parameter parameter : byName.values()) {
            json.addObject()
                    .put("name", parameter.name())
                    .put("in", parameter.isHeader() ? "header" : "query")
                    .put("description", parameter.description())
                    .set("schema", parameter.schema());
        }
        return json;
    }

    private static ObjectNode schemas() {
        ObjectNode schemas = JsonNodeFactory.instance.objectNode();
        for (ObjectKind kind : ObjectKind.values()) {
            schemas.set(KindNames.title(kind), Schemas.statusOf(kind.attributes()));
            schemas.set(KindNames.title(kind) + "Settings", Schemas.settingsOf(kind.attributes()));
        }
        ObjectNode text = Schemas.typed("string");
        schemas.set("Result", Schemas.object(Map.of("result", text), "result"));
        schemas.set("Created", Schemas.object(Map.of("id", text), "id"));
        schemas.set(
                "Problem",
                Schemas.object(
                        Map.of(
                                "type",
                                text,
                                "title",
                                text,
                                "status",
                                Schemas.typed("integer"),
                                "detail",
                                text,
                                "code",
                                Schemas.typed("integer").put("description", "The PBS error number."),
                                "advice",
                                Schemas.typed("string").put("description", "What to do instead; may be empty.")),
                        "type",
                        "title",
                        "status",
                        "detail",
                        "code",
                        "advice"));
        return schemas.setAll(EventsRoute.schemas());
    }
}
