package org.millrace.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.rest.format.AttributeTexts;
import org.millrace.server.rest.format.Schemas;

/** {@code POST jobs}. */
final class SubmitRoute {
    private static final String RESOURCES = "Resource_List";
    private static final String VARIABLES = "Variable_List";
    private static final String FOLDER = "PBS_O_WORKDIR";

    private record Body(@Nullable String script, List<String> command) {}

    private SubmitRoute() {}

    static Operation operation() {
        ObjectNode body = Schemas.object(Map.of(
                "script",
                        Schemas.typed("string")
                                .put("description", "Its `#PBS` lines count, unless `attributes` says otherwise."),
                "command",
                        Schemas.listOf(Schemas.typed("string"))
                                .put("description", "A program and its arguments, or the script's arguments."),
                "attributes", ManageRoutes.settingsOf(ObjectKind.JOB)));
        return Operation.creation("jobs", "Submit a job", body, SubmitRoute::submit);
    }

    private static void submit(Exchange exchange) {
        ObjectNode json = exchange.body(JsonBodies.WITH_SCRIPT_BYTES);
        if (json.has("script") && !json.path("script").isTextual()) {
            throw PbsError.PROTOCOL.saying("script must be text");
        }
        Map<String, String> given = AttributeTexts.of(json.path("attributes"), AttributeTable.JOB);
        Body body = JsonBodies.convert(json.without("attributes"), Body.class);
        String script = Objects.toString(body.script(), "");
        if (script.isEmpty() && body.command().isEmpty()) {
            throw PbsError.PROTOCOL.saying("the job has nothing to run").advising("give a script or a command");
        }
        Map<String, String> environment = partsOf(VARIABLES, given);
        addOrigin(environment, given, exchange);
        Map<String, String> resources = partsOf(RESOURCES, given);
        resources.values().removeIf(String::isEmpty);
        Map<String, String> attributes = new TreeMap<>(given);
        attributes
                .entrySet()
                .removeIf(set -> set.getValue().isEmpty()
                        || Set.of(RESOURCES, VARIABLES).contains(AttributeTable.baseOf(set.getKey())));
        Submission job =
                new Submission(attributes, List.of(resources), script.getBytes(UTF_8), body.command(), environment, "");

        Submission whole =
                exchange.backend().scripts().addDirectives(job, exchange.model().config(), Instant.now());
        exchange.replyWithId(exchange.send(new Call.SubmitJob(whole)));
    }

    /** The request comes from no folder, so the job's own, or else the owner's home, stands in for that. */
    private static void addOrigin(Map<String, String> environment, Map<String, String> given, Exchange exchange) {
        String user = exchange.caller().user();
        String home = exchange.backend().accounts().homeOf(user);
        String start = given.getOrDefault("work_dir", "");
        environment.putIfAbsent(FOLDER, start.startsWith("/") ? start : home);
        environment.putIfAbsent("PBS_O_HOME", home);
        environment.putIfAbsent("PBS_O_LOGNAME", user);
    }

    private static Map<String, String> partsOf(String attribute, Map<String, String> given) {
        Map<String, String> parts = new TreeMap<>();
        given.forEach((name, value) -> {
            if (name.startsWith(attribute + ".")) {
                parts.put(AttributeTable.partOf(name), value);
            }
        });
        return parts;
    }
}
