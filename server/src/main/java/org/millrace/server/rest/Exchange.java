package org.millrace.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.status.Query;
import org.millrace.projections.ReadModel;
import org.millrace.server.gateway.Commander;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.http.Peer;
import org.millrace.server.limit.Demand;

/** One request from a caller who is known and let in, and the ways to answer it. */
final class Exchange {
    private static final int LONGEST_KEY = 255;

    private final Context http;
    private final Operation operation;
    private final Backend backend;
    private final StateWaits waits;
    private final Identity caller;
    private final ReadModel model;
    private final Parameters parameters;

    /** Kept for a request with a key. Neither blanks nor the order of members make a retry another request. */
    private String sortedBody = "";

    Exchange(Context http, Operation operation, Backend backend, StateWaits waits) {
        this.http = http;
        this.operation = operation;
        this.backend = backend;
        this.waits = waits;
        boolean reads = operation.method().equals("GET");
        backend.limits().admit(backend.callers().identify(http), reads ? Demand.READ : Demand.CHANGE);
        parameters = new Parameters(http.queryString(), operation.parameters(), operation.filters());
        model = reads ? backend.events().current() : backend.events().committed();
        // Behind the barrier, no revocation is missed.
        caller = backend.callers().identify(http);
        model.config().requireAccess(caller);
        if (operation.body() == null
                && !JsonBodies.readObject(http, JsonBodies.USUAL_BYTES).isEmpty()) {
            throw PbsError.PROTOCOL.saying("this route takes no body").advising("give its options as parameters");
        }
    }

    Context http() {
        return http;
    }

    Backend backend() {
        return backend;
    }

    StateWaits waits() {
        return waits;
    }

    Identity caller() {
        return caller;
    }

    /** It shows every change that was answered before this request came; only for a GET, the jobs just promised too. */
    ReadModel model() {
        return model;
    }

    /** As of the moment that the query asks about. */
    ReadModel modelFor(Query query) {
        return backend.gateway().modelFor(query, model);
    }

    /** The same objects, at the pace that the caller's rate limit allows. */
    <T> Iterable<T> paced(Iterable<T> objects) {
        return backend.limits().paced(caller, objects);
    }

    Parameters parameters() {
        return parameters;
    }

    /** Empty for the server, which has none in its path. */
    String id() {
        return http.pathParamMap().getOrDefault("id", "");
    }

    /** The body, with only the members that the operation declares. */
    ObjectNode body(int largestBytes) {
        ObjectNode body = JsonBodies.readObject(http, largestBytes);
        JsonNode schema = requireNonNull(operation.body());
        List<String> members = schema.path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
        body.fieldNames().forEachRemaining(name -> {
            if (!members.contains(name)) {
                String nearest = Spelling.suggestion(name, members);
                throw PbsError.PROTOCOL
                        .saying("unknown member " + name)
                        .advising(nearest.isEmpty() ? "the members are " + members : nearest);
            }
        });
        for (JsonNode needed : schema.path("required")) {
            if (!body.hasNonNull(needed.asText())) {
                throw PbsError.PROTOCOL.saying("the body lacks the member " + needed.asText());
            }
        }
        if (hasKey()) {
            sortedBody = JsonBodies.sorted(body);
        }
        return body;
    }

    CompletableFuture<String> send(Call call) {
        String requestId = requestId();
        String digest = hasKey() ? BearerToken.hash(requestId + " " + http.queryString() + " " + sortedBody) : null;
        return backend.gateway().call(Commander.origin(caller, requestId).withDigest(digest), call);
    }

    private boolean hasKey() {
        return http.header(Parameter.IDEMPOTENCY_KEY.name()) != null;
    }

    /** A key counts for one route only, so that its use on another is not taken for a repeat. */
    private String requestId() {
        String key = http.header(Parameter.IDEMPOTENCY_KEY.name());
        if (key == null) {
            return UUID.randomUUID().toString();
        }
        if (key.isBlank() || key.length() > LONGEST_KEY) {
            throw PbsError.INVALID_REQUEST.saying("an Idempotency-Key has 1 to " + LONGEST_KEY + " characters");
        }
        return "key-"
                + BearerToken.hash(operation.method() + " " + http.path() + " " + key)
                        .substring(0, 32);
    }

    void replyWithResult(CompletableFuture<String> result) {
        replyLater(
                result.thenApply(text -> JsonNodeFactory.instance.objectNode().put("result", text)));
    }

    void replyWithId(CompletableFuture<String> id) {
        replyLater(id.thenApply(text -> {
            http.header("Location", http.path().replaceFirst("/$", "") + "/" + URLEncoder.encode(text, UTF_8));
            return JsonNodeFactory.instance.objectNode().put("id", text);
        }));
    }

    /** Holds no thread meanwhile. The answer is written by one of Jetty's, since a slow reader may block it. */
    void replyLater(CompletableFuture<? extends JsonNode> answer) {
        Executor writers = new Peer(http).executor();
        http.future(() -> answer.whenCompleteAsync(
                (json, failure) -> {
                    if (failure == null) {
                        reply(json);
                    }
                },
                writers));
    }

    void reply(JsonNode json) {
        http.status(operation.status()).contentType(Operation.JSON).result((json + "\n").getBytes(UTF_8));
    }

    boolean wantsCsv() {
        return parameters
                .text("format")
                .map("csv"::equals)
                .orElseGet(() -> Objects.toString(http.header("Accept"), "").startsWith(Operation.CSV));
    }

    /** To be closed only when the table is whole, so that one which fails midway does not look complete. */
    Writer replyWithCsv() {
        http.contentType(Operation.CSV + "; charset=utf-8");
        return new BufferedWriter(new OutputStreamWriter(http.outputStream(), UTF_8));
    }
}
