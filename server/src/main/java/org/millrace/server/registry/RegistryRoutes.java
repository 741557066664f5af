package org.millrace.server.registry;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.millrace.model.Limits;

/** Serves the hosted registry in Confluent's REST protocol. Anyone may read it; only managers may add to it. */
public final class RegistryRoutes {
    public static final String PATH = "/registry";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int UNAUTHORIZED = 40101;
    private static final int NO_SUBJECT = 40401;
    private static final int NO_VERSION = 40402;
    private static final int NO_SCHEMA = 40403;
    private static final int INVALID_SCHEMA = 42201;

    private final HostedRegistry registry;
    private final Predicate<Context> isFromManager;

    /** The first three digits of its code are the HTTP status. */
    private static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final int code;

        Refusal(int code, String message) {
            super(message, null, false, false);
            this.code = code;
        }
    }

    public RegistryRoutes(HostedRegistry registry, Predicate<Context> isFromManager) {
        this.registry = registry;
        this.isFromManager = isFromManager;
    }

    public void addTo(RoutesConfig routes) {
        routes.get(PATH + "/schemas/types", http -> reply(http, List.of("AVRO")));
        routes.get(
                PATH + "/schemas/ids/{id}",
                http -> reply(http, Map.of("schema", schema(number(http.pathParam("id"))))));
        routes.get(PATH + "/subjects", http -> reply(http, registry.subjects()));
        routes.get(
                PATH + "/subjects/{subject}/versions",
                http -> reply(http, IntStream.rangeClosed(1, ids(http).size()).toArray()));
        routes.get(PATH + "/subjects/{subject}/versions/{version}", this::showVersion);
        routes.post(PATH + "/subjects/{subject}", this::lookUp);
        routes.post(PATH + "/subjects/{subject}/versions", this::register);
        routes.exception(
                Refusal.class,
                (refusal, http) -> reply(
                        http.status(refusal.code / 100),
                        Map.of("error_code", refusal.code, "message", String.valueOf(refusal.getMessage()))));
    }

    private void showVersion(Context http) {
        List<Integer> ids = ids(http);
        String asked = http.pathParam("version");
        int version = asked.equals("latest") || asked.equals("-1") ? ids.size() : number(asked);
        if (version < 1 || version > ids.size()) {
            throw new Refusal(NO_VERSION, "Version not found");
        }
        describe(http, ids.get(version - 1));
    }

    private void lookUp(Context http) {
        describe(
                http,
                registry.idUnder(http.pathParam("subject"), posted(http))
                        .orElseThrow(() -> new Refusal(NO_SCHEMA, "Schema not found")));
    }

    private void register(Context http) {
        Schema schema = posted(http);
        String subject = http.pathParam("subject");
        if (registry.idUnder(subject, schema).isEmpty() && !isFromManager.test(http)) {
            throw new Refusal(UNAUTHORIZED, "A new schema needs a manager's token, as the password");
        }
        describe(http, registry.register(subject, schema));
    }

    private void describe(Context http, int id) {
        reply(
                http,
                Map.of(
                        "subject",
                        http.pathParam("subject"),
                        "version",
                        ids(http).indexOf(id) + 1,
                        "id",
                        id,
                        "schema",
                        schema(id)));
    }

    private List<Integer> ids(Context http) {
        List<Integer> ids = registry.versions(http.pathParam("subject"));
        if (ids.isEmpty()) {
            throw new Refusal(NO_SUBJECT, "Subject not found");
        }
        return ids;
    }

    private String schema(int id) {
        return registry.schema(id)
                .orElseThrow(() -> new Refusal(NO_SCHEMA, "Schema not found"))
                .toString();
    }

    private static Schema posted(Context http) {
        if (http.contentLength() > Limits.RECORD_BYTES) {
            throw new Refusal(INVALID_SCHEMA, "A schema may take " + Limits.RECORD_BYTES + " bytes at most");
        }
        try {
            return new Schema.Parser()
                    .parse(JSON.readTree(http.bodyInputStream().readNBytes(Limits.RECORD_BYTES))
                            .path("schema")
                            .asText());
        } catch (IOException | AvroRuntimeException invalid) {
            throw new Refusal(INVALID_SCHEMA, "Invalid schema: " + invalid.getMessage());
        }
    }

    private static int number(String text) {
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    }

    private static void reply(Context http, Object body) {
        http.contentType("application/vnd.schemaregistry.v1+json")
                .result(JSON.valueToTree(body).toString());
    }
}
