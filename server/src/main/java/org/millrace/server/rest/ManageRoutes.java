package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.server.http.HttpFailure;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.rest.format.AttributeTexts;
import org.millrace.server.rest.format.Schemas;

/** The routes that create, change and delete the objects of {@code qmgr}. */
final class ManageRoutes {
    private ManageRoutes() {}

    static List<Operation> of(ObjectKind kind) {
        String noun = KindNames.noun(kind);
        String path = KindNames.pathOfOne(kind);
        Operation change = Operation.change(
                "PATCH",
                path,
                "Change one " + noun + "; null unsets",
                changesOf(kind),
                exchange -> change(exchange, Verb.SET, kind, settings(exchange.body(JsonBodies.USUAL_BYTES), kind)));
        if (kind == ObjectKind.SERVER) {
            return List.of(change);
        }
        ObjectNode created =
                Schemas.object(Map.of("id", Schemas.typed("string"), "attributes", settingsOf(kind)), "id");
        return List.of(
                Operation.creation(
                        KindNames.plural(kind), "Create one " + noun, created, exchange -> create(exchange, kind)),
                change,
                Operation.change(
                        "DELETE",
                        path,
                        "Delete one " + noun,
                        null,
                        exchange -> change(exchange, Verb.DELETE, kind, List.of())));
    }

    static ObjectNode settingsOf(ObjectKind kind) {
        return Schemas.ref(KindNames.title(kind) + "Settings");
    }

    static ObjectNode changesOf(ObjectKind kind) {
        return Schemas.object(Map.of("attributes", settingsOf(kind)), "attributes");
    }

    private static List<Setting> settings(ObjectNode body, ObjectKind kind) {
        return AttributeTexts.of(body.path("attributes"), kind.attributes()).entrySet().stream()
                .map(set -> set.getValue().isEmpty()
                        ? Setting.unset(set.getKey())
                        : Setting.set(set.getKey(), set.getValue()))
                .toList();
    }

    private static void create(Exchange exchange, ObjectKind kind) {
        ReadRoutes.requireHookAccess(kind, exchange);
        ObjectNode body = exchange.body(JsonBodies.USUAL_BYTES);
        if (!body.path("id").isTextual()) {
            throw PbsError.PROTOCOL.saying("id must be text");
        }
        String id = body.path("id").asText();
        exchange.replyWithId(exchange.send(new Call.Manage(Verb.CREATE, kind, id, settings(body, kind)))
                .thenApply(done -> id));
    }

    /** An unknown queue may be the one in the path or one in a value, and only the first is a 404. */
    private static void change(Exchange exchange, Verb verb, ObjectKind kind, List<Setting> settings) {
        ReadRoutes.requireHookAccess(kind, exchange);
        boolean exists = exchange.model()
                .query(ReadRoutes.named(kind, exchange.id()), exchange.caller())
                .missing()
                .isEmpty();
        exchange.replyWithResult(exchange.send(new Call.Manage(verb, kind, exchange.id(), settings))
                .exceptionallyCompose(failure -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    return CompletableFuture.failedFuture(
                            !exists
                                            && cause instanceof PbsException refusal
                                            && !refusal.error().isOutage()
                                            && refusal.error() != PbsError.UNAUTHORIZED
                                    ? new HttpFailure(404, refusal)
                                    : failure);
                }));
    }
}
