package org.millrace.ifl.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.io.Transport;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Futures;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;

/** Reaches a gateway over HTTP. A request is repeated through an outage, for as long as the route allows. */
public final class HttpEndpoint implements Endpoint {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS);

    private final HttpClient http = new HttpClient();
    private final Route route;
    private final Duration patience;

    /** @param patience how long a request waits for a server */
    public HttpEndpoint(Route route, Duration patience) {
        this.route = route;
        this.patience = patience;
        QueuedThreadPool threads = new QueuedThreadPool(32, 2);
        threads.setDaemon(true);
        http.setExecutor(threads);
        http.setScheduler(new ScheduledExecutorScheduler("millrace-ifl", true));
        http.setIdleTimeout(0);
        http.setMaxRequestsQueuedPerDestination(Integer.MAX_VALUE);
        try {
            http.start();
        } catch (Exception failure) {
            throw new IllegalStateException("cannot start the HTTP client", failure);
        }
        // A 401 is an answer to pass on, not a challenge to meet.
        http.getProtocolHandlers().clear();
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        Exchange exchange =
                new Exchange(Protocol.CALLS + call.getClass().getSimpleName(), call, requestId, Duration.ZERO);
        return exchange.attempt()
                .thenApply(body -> parse(body, Protocol.Result.class).result());
    }

    @Override
    public Listing query(Query query) {
        Protocol.Found found = read(Protocol.QUERY, query, Duration.ZERO, Protocol.Found.class);
        return new Listing(found.found(), found.missing());
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        return read(Protocol.AWAIT, new Protocol.Await(job, states, wait.toMillis()), wait, Status.class);
    }

    @Override
    public List<TraceLine> trace(String job) {
        return read(Protocol.TRACE, new Protocol.Trace(job), Duration.ZERO, Protocol.Traced.class).lines().stream()
                .map(line -> new TraceLine(Instant.ofEpochMilli(line.atMillis()), line.source(), line.text()))
                .toList();
    }

    @Override
    public void close() {
        try (route) {
            http.stop();
        } catch (Exception failure) {
            throw new IllegalStateException("cannot stop the HTTP client", failure);
        }
    }

    private <T> T read(String path, Object question, Duration wait, Class<T> answerType) {
        return parse(Futures.join(new Exchange(path, question, null, wait).attempt()), answerType);
    }

    private static <T> T parse(byte[] body, Class<T> type) {
        try {
            return Protocol.JSON.readValue(body, type);
        } catch (IOException garbled) {
            throw PbsError.PROTOCOL.exception().advising("the answer did not come from a Millrace server");
        }
    }

    /** One request, with its repeats. */
    private final class Exchange {
        private final String path;
        private final byte[] body;
        private final @Nullable String requestId;
        private final Instant deadline;
        private volatile boolean everSent;

        Exchange(String path, Object content, @Nullable String requestId, Duration wait) {
            this.path = path;
            this.requestId = requestId;
            this.deadline = Instant.now().plus(patience).plus(wait);
            try {
                this.body = Protocol.JSON.writeValueAsBytes(content);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }

        CompletableFuture<byte[]> attempt() {
            long millisLeft =
                    Math.max(1000, Duration.between(Instant.now(), deadline).toMillis());
            Request request = http.newRequest(route.base().resolve(path))
                    .method("POST")
                    .timeout(millisLeft, TimeUnit.MILLISECONDS)
                    .onRequestCommit(sent -> everSent = true)
                    .headers(headers -> {
                        headers.put(Protocol.REQUEST_ID, requestId);
                        route.token().ifPresent(token -> headers.put("Authorization", "Bearer " + token));
                    })
                    .body(new BytesRequestContent("application/json", body));
            route.socket().ifPresent(socket -> request.transport(new Transport.TCPUnix(socket)));
            return new CompletableResponseListener(request, Integer.MAX_VALUE)
                    .send()
                    .handle((response, failure) -> Optional.ofNullable(response))
                    .thenCompose(response -> response.isPresent() ? outcome(response.get()) : again());
        }

        private CompletableFuture<byte[]> outcome(ContentResponse response) {
            if (response.getStatus() == 200) {
                return CompletableFuture.completedFuture(response.getContent());
            }
            if (response.getStatus() == 503) {
                return again();
            }
            return CompletableFuture.failedFuture(
                    parse(response.getContent(), Protocol.Failure.class).toException());
        }

        private CompletableFuture<byte[]> again() {
            if (route.isWorthWaitingFor() && Instant.now().isBefore(deadline) && http.isRunning()) {
                return CompletableFuture.runAsync(() -> {}, AFTER_A_PAUSE).thenCompose(paused -> attempt());
            }
            PbsError afterSending = requestId == null ? PbsError.UNAVAILABLE : PbsError.OUTCOME_UNKNOWN;
            PbsError error = everSent ? afterSending : PbsError.NO_SERVER;
            return CompletableFuture.failedFuture(Outage.of(error, route.serverName()));
        }
    }
}
