package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.BearerToken;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.token.TokenRow;
import org.millrace.server.http.Callers;
import org.millrace.server.rest.format.Schemas;

/** The routes about the request's own token, with which the console signs in and out. */
final class SessionRoutes {
    private static final Duration LIFETIME = Duration.ofDays(1);

    private SessionRoutes() {}

    static List<Operation> operations() {
        ObjectNode text = Schemas.typed("string");
        ObjectNode shown = Schemas.object(
                Map.of(
                        "user",
                        text,
                        "role",
                        Schemas.words(List.of("user", "operator", "manager")),
                        "server",
                        text,
                        "now",
                        Schemas.typed("integer")),
                "user",
                "role",
                "server",
                "now");
        return List.of(
                Operation.get(
                        "session",
                        "Tell whom the token stands for",
                        List.of(),
                        Map.of(Operation.JSON, shown),
                        SessionRoutes::show),
                unrepeatable(
                        "POST",
                        "Use the token up, for a new one that lasts a day",
                        Schemas.object(Map.of("token", text), "token"),
                        SessionRoutes::exchange),
                unrepeatable(
                        "DELETE",
                        "Revoke the token",
                        Schemas.ref("Result"),
                        exchange -> exchange.replyWithResult(revoke(exchange))));
    }

    /** It takes no {@code Idempotency-Key}: a repeat comes with a token that is gone. */
    private static Operation unrepeatable(String method, String summary, ObjectNode answer, Operation.Handler handler) {
        return new Operation(
                method, "session", summary, List.of(), null, null, 200, Map.of(Operation.JSON, answer), handler);
    }

    private static void show(Exchange exchange) {
        Config config = exchange.model().config();
        exchange.reply(JsonNodeFactory.instance
                .objectNode()
                .put("user", exchange.caller().toString())
                .put("role", config.roleOf(exchange.caller()).name().toLowerCase(Locale.ROOT))
                .put("server", config.serverName())
                .put("now", Instant.now().getEpochSecond()));
    }

    /** The old token goes first. Admission lets only one revocation of it succeed, so it is exchanged only once. */
    private static void exchange(Exchange exchange) {
        String token = BearerToken.generate();
        Call add = new Call.AddToken(BearerToken.hash(token), LIFETIME.toSeconds(), null);
        exchange.http().header("Cache-Control", "no-store");
        exchange.replyLater(revoke(exchange)
                .thenComposeAsync(revoked -> send(exchange, add))
                .thenApply(added -> JsonNodeFactory.instance.objectNode().put("token", token)));
    }

    private static CompletableFuture<String> revoke(Exchange exchange) {
        String hash = Callers.hashOf(exchange.http())
                .filter(sent -> exchange.model()
                        .admission(state -> state.tokens()
                                .find(sent, Instant.now())
                                .filter(TokenRow.Token.class::isInstance)
                                .isPresent()))
                .orElseThrow(() -> PbsError.INVALID_REQUEST.saying("this request was not made with a user's token"));
        return send(exchange, new Call.RevokeTokens(BearerToken.idOf(hash), null, null));
    }

    private static CompletableFuture<String> send(Exchange exchange, Call call) {
        return exchange.backend()
                .gateway()
                .endpointFor(exchange.caller())
                .call(UUID.randomUUID().toString(), call);
    }
}
