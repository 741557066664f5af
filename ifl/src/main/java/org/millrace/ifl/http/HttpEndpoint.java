package org.millrace.ifl.http;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Futures;
import org.millrace.ifl.call.Submission;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Reaches a cluster over HTTP. A request is repeated through an outage, for as long as the route allows. */
public final class HttpEndpoint implements Endpoint {
    private final Courier courier;
    private final ServerChoice choice;
    private final Duration patience;
    private final Set<LongListing> unfinished = ConcurrentHashMap.newKeySet();
    /** Whom an agent vouches for. The agent's courier serves all its users, and outlives each of them. */
    private final @Nullable String vouchedUser;

    /** @param patience how long a request waits for a server */
    public HttpEndpoint(Route route, ServerChoice choice, Duration patience) {
        this(new Courier(route), choice, patience, null);
    }

    private HttpEndpoint(Courier courier, ServerChoice choice, Duration patience, @Nullable String vouchedUser) {
        this.courier = courier;
        this.choice = choice;
        this.patience = patience;
        this.vouchedUser = vouchedUser;
    }

    /** The cluster as a user of an agent's host reaches it. Closing it leaves the courier open. */
    public static HttpEndpoint vouchingFor(String user, Courier agents, ServerChoice choice, Duration patience) {
        return new HttpEndpoint(agents, choice, patience, user);
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        Map<String, String> headers = headers();
        headers.put(Protocol.REQUEST_ID, requestId);
        Posting posting = Posting.of(Protocol.CALLS + call.getClass().getSimpleName(), call, headers, Duration.ZERO);
        return courier.post(posting, choice, patience)
                .thenApply(body -> Protocol.parse(body, Protocol.Result.class).result());
    }

    @Override
    public Listing query(Query query) {
        Reply reply = Futures.join(
                courier.open(Posting.of(Protocol.QUERY, query, headers(), Duration.ZERO), choice, patience));
        if (reply.rest() == null) {
            Protocol.Found found = Protocol.parse(reply.start(), Protocol.Found.class);
            return new Listing(found.found(), found.missing());
        }
        LongListing arriving = new LongListing(reply.body());
        unfinished.removeIf(LongListing::isClosed);
        unfinished.add(arriving);
        AtomicBoolean unread = new AtomicBoolean(true);
        // It is not kept, so a second reading asks again.
        return new Listing(
                () -> unread.getAndSet(false) ? arriving : query(query).found().iterator(), arriving.missing());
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
    public Explanation why(String job, @Nullable Instant at) {
        return read(
                Protocol.WHY,
                new Protocol.Why(job, at == null ? null : at.toEpochMilli()),
                Duration.ZERO,
                Explanation.class);
    }

    @Override
    public Explanation dryRun(Submission job) {
        return read(Protocol.DRY_RUN, new Call.SubmitJob(job), Duration.ZERO, Explanation.class);
    }

    @Override
    public CompletableFuture<StreamReply> stream(StreamRequest request) {
        Posting posting = Posting.of(
                Protocol.STREAMS + request.getClass().getSimpleName(), request, headers(), Protocol.STREAM_WAIT);
        String lane = request instanceof StreamRequest.OfTasks tasks ? "tasks on " + tasks.host() : "streams";
        return courier.post(posting.inLane(lane), choice, patience)
                .thenApply(body -> Protocol.parse(body, StreamReply.class));
    }

    @Override
    public void close() {
        unfinished.forEach(LongListing::close);
        if (vouchedUser == null) {
            courier.close();
        }
    }

    private <T> T read(String path, Object question, Duration wait, Class<T> answerType) {
        Posting posting = Posting.of(path, question, headers(), wait);
        return Protocol.parse(Futures.join(courier.post(posting, choice, patience)), answerType);
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        if (vouchedUser != null) {
            headers.put(Protocol.VOUCHED_USER, vouchedUser);
        }
        if (!choice.listed().isEmpty()) {
            headers.put(Protocol.SERVER_CHOICE, choice.toString());
        }
        return headers;
    }
}
