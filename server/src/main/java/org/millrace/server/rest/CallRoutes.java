package org.millrace.server.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.codec.Families;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.rest.format.AttributeTexts;
import org.millrace.server.rest.format.Schemas;

/**
 * The routes for calls. Every call has one under {@code calls/}. One whose first component names an object, such as
 * {@code HoldJob(job, ...)}, has a second under that object: {@code jobs/{id}/hold}.
 */
final class CallRoutes {
    private static final List<Class<? extends Call>> CALLS = Families.members(List.of(Call.class)).stream()
            .<Class<? extends Call>>map(type -> type.asSubclass(Call.class))
            .toList();

    /** What {@code qhold}, {@code qrls} and {@code qsig} do when they are given no option. */
    private static final Map<Class<?>, Map<String, String>> DEFAULTS = Map.of(
            Call.HoldJob.class, Map.of("types", "u"),
            Call.ReleaseJob.class, Map.of("types", "u"),
            Call.SignalJob.class, Map.of("signal", "SIGTERM"));

    private CallRoutes() {}

    static List<Operation> generic() {
        return CALLS.stream()
                .map(type -> Operation.change(
                        "POST",
                        "calls/" + type.getSimpleName(),
                        "Make the call " + type.getSimpleName(),
                        Schemas.ofRecord(type, Set.of(), Set.of()),
                        exchange -> send(exchange, exchange.body(JsonBodies.WITH_SCRIPT_BYTES), type)))
                .toList();
    }

    /** Whether objects of this kind have calls of their own, as opposed to being managed with {@code qmgr}. */
    static boolean hasOwnCalls(ObjectKind kind) {
        return CALLS.stream()
                .anyMatch(type -> concerns(type, kind) && verbOf(type, kind).equals("delete"));
    }

    static List<Operation> of(ObjectKind kind) {
        return CALLS.stream()
                .filter(type -> concerns(type, kind))
                .map(type -> switch (verbOf(type, kind)) {
                    case "delete" -> deletion(type, kind);
                    case "alter" -> hasComponent(type, "changes") ? alteration(type, kind) : action(type, kind);
                    default -> action(type, kind);
                })
                .toList();
    }

    private static boolean concerns(Class<?> type, ObjectKind kind) {
        RecordComponent[] components = type.getRecordComponents();
        return kind != ObjectKind.SERVER
                && components.length > 0
                && components[0].getName().equals(KindNames.noun(kind))
                && components[0].getType() == String.class;
    }

    private static boolean hasComponent(Class<?> type, String name) {
        return Stream.of(type.getRecordComponents())
                .anyMatch(component -> component.getName().equals(name));
    }

    /** {@code hold} for {@code HoldJob}, {@code release-nodes} for {@code ReleaseNodes}. */
    private static String verbOf(Class<?> type, ObjectKind kind) {
        return type.getSimpleName()
                .replaceFirst(KindNames.title(kind) + "s?$", "")
                .replaceAll("(?<=.)([A-Z])", "-$1")
                .toLowerCase(Locale.ROOT);
    }

    private static Operation action(Class<? extends Call> type, ObjectKind kind) {
        String noun = KindNames.noun(kind);
        Map<String, String> defaults = DEFAULTS.getOrDefault(type, Map.of());
        return Operation.change(
                "POST",
                KindNames.pathOfOne(kind) + "/" + verbOf(type, kind),
                "Make the call " + type.getSimpleName() + " for one " + noun,
                Schemas.ofRecord(type, Set.of(noun), defaults.keySet()),
                exchange -> {
                    ObjectNode members = exchange.body(JsonBodies.USUAL_BYTES).put(noun, exchange.id());
                    defaults.forEach((name, value) -> members.putIfAbsent(name, members.textNode(value)));
                    send(exchange, members, type);
                });
    }

    private static Operation deletion(Class<? extends Call> type, ObjectKind kind) {
        String noun = KindNames.noun(kind);
        List<Parameter> flags = Stream.of(type.getRecordComponents())
                .filter(component -> component.getType() == boolean.class)
                .map(component -> Parameter.flag(component.getName(), "As in the call " + type.getSimpleName() + "."))
                .toList();
        return Operation.change("DELETE", KindNames.pathOfOne(kind), "Delete one " + noun, null, exchange -> {
                    ObjectNode members = JsonNodeFactory.instance.objectNode().put(noun, exchange.id());
                    flags.forEach(flag -> members.put(
                            flag.name(), exchange.parameters().flag(flag.name()).orElse(false)));
                    send(exchange, members, type);
                })
                .taking(flags);
    }

    private static Operation alteration(Class<? extends Call> type, ObjectKind kind) {
        String noun = KindNames.noun(kind);
        return Operation.change(
                "PATCH", KindNames.pathOfOne(kind), "Change one " + noun, ManageRoutes.changesOf(kind), exchange -> {
                    JsonNode attributes = exchange.body(JsonBodies.USUAL_BYTES).path("attributes");
                    ObjectNode members = JsonNodeFactory.instance.objectNode().put(noun, exchange.id());
                    AttributeTexts.of(attributes, kind.attributes()).forEach(members.putObject("changes")::put);
                    send(exchange, members, type);
                });
    }

    private static void send(Exchange exchange, ObjectNode members, Class<? extends Call> type) {
        exchange.replyWithResult(exchange.send(JsonBodies.convert(members, type)));
    }
}
