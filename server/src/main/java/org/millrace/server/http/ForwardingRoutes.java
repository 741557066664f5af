package org.millrace.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.Posting;
import org.millrace.ifl.http.Protocol;
import org.millrace.ifl.http.Reply;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.codec.Families;

/**
 * On an agent's host, passes the Java client's requests on to a server, in the name of the unix socket's peer. No other
 * header of the client's goes with them, so it cannot speak as another user or as the agent.
 */
public record ForwardingRoutes(Courier servers, Duration patience) {
    public void addTo(RoutesConfig routes) {
        routes.get(Protocol.READY, http -> http.result("ready\n"));
        routes.post(Protocol.CALLS + "{call}", http -> {
            String call = http.pathParam("call");
            if (!call.matches("[A-Za-z]+")) {
                throw PbsError.UNKNOWN_REQUEST.exception();
            }
            forward(http, Protocol.CALLS + call);
        });
        for (Class<?> request : Families.members(List.of(StreamRequest.class))) {
            String path = Protocol.STREAMS + request.getSimpleName();
            routes.post(path, http -> forward(http, path));
        }
        for (String read : List.of(
                Protocol.QUERY, Protocol.AWAIT, Protocol.TRACE, Protocol.WHY, Protocol.DRY_RUN, Protocol.TOKENS)) {
            routes.post(read, http -> forward(http, read));
        }
    }

    private void forward(Context http, String path) throws IOException {
        Map<String, String> headers = new HashMap<>();
        headers.put(Protocol.VOUCHED_USER, new Peer(http).user().orElseThrow(PbsError.BAD_CREDENTIAL::exception));
        Optional.ofNullable(http.header(Protocol.REQUEST_ID)).ifPresent(id -> headers.put(Protocol.REQUEST_ID, id));
        byte[] body = JsonBodies.bytes(http, JsonBodies.WITH_SCRIPT_BYTES);
        Duration longPoll = path.equals(Protocol.AWAIT)
                ? Duration.ofMillis(
                        Math.max(0, Protocol.parse(body, Protocol.Await.class).millis()))
                : Duration.ZERO;
        Posting posting = path.startsWith(Protocol.STREAMS)
                ? new Posting(path, body, headers, Protocol.STREAM_WAIT, "streams")
                : new Posting(path, body, headers, longPoll);
        ServerChoice choice = ServerChoice.parse(http.header(Protocol.SERVER_CHOICE));
        Executor writers = new Peer(http).executor();
        http.future(() -> send(posting, choice)
                .handleAsync(
                        (answer, failure) -> {
                            if (failure != null) {
                                throw forClient(failure);
                            }
                            return http.contentType("application/json").result(answer);
                        },
                        writers));
    }

    private CompletableFuture<InputStream> send(Posting posting, ServerChoice choice) {
        return posting.path().equals(Protocol.QUERY)
                ? servers.open(posting, choice, patience).thenApply(Reply::body)
                : servers.post(posting, choice, patience).thenApply(ByteArrayInputStream::new);
    }

    /** The client knows how long it will wait, so any outage becomes the one that makes it try again. */
    private static RuntimeException forClient(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof PbsException refusal) {
            return refusal.error().isOutage() ? PbsError.UNAVAILABLE.exception().advising(refusal.advice()) : refusal;
        }
        return new CompletionException(cause);
    }
}
