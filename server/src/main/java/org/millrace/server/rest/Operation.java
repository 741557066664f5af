package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.server.rest.format.Schemas;

/**
 * One route. The router, the checks of parameters and {@code openapi.json} are all made from these.
 *
 * @param path below the API's root
 * @param filters the table whose attributes may be parameters too
 * @param body the schema of the request's body, if it takes one
 * @param answers the schema of a successful answer, by media type
 */
record Operation(
        String method,
        String path,
        String summary,
        List<Parameter> parameters,
        @Nullable AttributeTable filters,
        @Nullable ObjectNode body,
        int status,
        Map<String, ObjectNode> answers,
        Handler handler) {

    static final String JSON = "application/json";
    static final String CSV = "text/csv";

    @FunctionalInterface
    interface Handler {
        void handle(Exchange exchange) throws IOException;
    }

    static Operation get(
            String path, String summary, List<Parameter> parameters, Map<String, ObjectNode> answers, Handler handler) {
        return new Operation("GET", path, summary, parameters, null, null, 200, answers, handler);
    }

    /** Its answer has the call's result. */
    static Operation change(String method, String path, String summary, @Nullable ObjectNode body, Handler handler) {
        return new Operation(
                method,
                path,
                summary,
                List.of(Parameter.IDEMPOTENCY_KEY),
                null,
                body,
                200,
                Map.of(JSON, Schemas.ref("Result")),
                handler);
    }

    /** Its answer has the new object's id. */
    static Operation creation(String path, String summary, ObjectNode body, Handler handler) {
        return new Operation(
                "POST",
                path,
                summary,
                List.of(Parameter.IDEMPOTENCY_KEY),
                null,
                body,
                201,
                Map.of(JSON, Schemas.ref("Created")),
                handler);
    }

    Operation filteredBy(AttributeTable table) {
        return new Operation(method, path, summary, parameters, table, body, status, answers, handler);
    }

    Operation taking(List<Parameter> more) {
        List<Parameter> all = Stream.concat(parameters.stream(), more.stream()).toList();
        return new Operation(method, path, summary, all, filters, body, status, answers, handler);
    }
}
