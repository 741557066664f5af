package org.millrace.server.http;

import com.fasterxml.jackson.core.JsonGenerator;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.codec.Families;
import org.millrace.server.gateway.Gateway;
import org.millrace.server.limit.Demand;
import org.millrace.server.limit.RateLimits;

/** The gateway's side of the Java client's protocol. */
public final class IflRoutes {
    /** Each wait holds one of the listener's threads, and other requests need the rest. */
    private static final int MOST_WAITS = 300;

    private static final int MOST_WAITS_OF_ONE_USER = 128;

    /** For a reader such as {@code qstat | less}. It holds a thread too, so those without a seat get the usual time. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final Seats slowListings = new Seats("slow listings", 32, 4);
    private final Seats waits = new Seats("waits for jobs", MOST_WAITS, MOST_WAITS_OF_ONE_USER);
    private final Gateway gateway;
    private final Callers callers;
    private final RateLimits limits;

    public IflRoutes(Gateway gateway, Callers callers, RateLimits limits) {
        this.limits = limits;
        this.gateway = gateway;
        this.callers = callers;
    }

    public void addTo(RoutesConfig routes) {
        for (Class<?> type : Families.members(List.of(Call.class))) {
            routes.post(Protocol.CALLS + type.getSimpleName(), http -> call(http, type.asSubclass(Call.class)));
        }
        routes.post(Protocol.CALLS + "{unknown}", http -> {
            throw PbsError.UNKNOWN_REQUEST.exception();
        });
        routes.post(Protocol.QUERY, this::query);
        routes.post(Protocol.AWAIT, this::awaitJob);
        routes.post(Protocol.TRACE, this::trace);
        routes.post(Protocol.WHY, this::why);
        routes.post(Protocol.DRY_RUN, this::dryRun);
    }

    private void call(Context http, Class<? extends Call> type) {
        limits.admit(callers.identify(http), Demand.CHANGE);
        Call call = JsonBodies.read(http, type);
        Endpoint endpoint = gateway.endpointFor(callers.confirm(http));
        String requestId = Objects.toString(
                http.header(Protocol.REQUEST_ID), UUID.randomUUID().toString());
        // The answer arrives on the thread that reads events for everyone, which a slow reader must not block.
        Executor writers = new Peer(http).executor();
        http.future(() -> endpoint.call(requestId, call)
                .whenCompleteAsync(
                        (result, failure) -> {
                            if (failure == null) {
                                reply(http, new Protocol.Result(result));
                            }
                        },
                        writers));
    }

    private void query(Context http) throws IOException {
        Listing listing = read(http, endpoint -> endpoint.query(JsonBodies.read(http, Query.class)));
        String user = callers.identify(http).user();
        if (!slowListings.tryTake(user)) {
            write(listing, http);
            return;
        }
        Peer reader = new Peer(http);
        Duration usual = reader.patience();
        try {
            reader.setPatience(LONGEST_PAUSE);
            write(listing, http);
        } finally {
            reader.setPatience(usual);
            slowListings.giveBack(user);
        }
    }

    /** Written as it is made, in the form of {@link Protocol.Found}. */
    private void write(Listing listing, Context http) throws IOException {
        JsonGenerator json = Protocol.JSON
                .createGenerator(http.contentType("application/json").outputStream())
                .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
        json.writeStartObject();
        json.writeObjectField("missing", listing.missing());
        json.writeArrayFieldStart("found");
        for (Status status : limits.paced(callers.identify(http), listing.found())) {
            json.writeObject(status);
        }
        // Closed only here, so that a listing which fails midway is not valid JSON.
        json.close();
    }

    private void awaitJob(Context http) {
        Identity caller = callers.identify(http);
        Protocol.Await await = JsonBodies.read(http, Protocol.Await.class);
        Duration wait = Duration.ofMillis(Math.max(0, await.millis()));
        waits.take(caller.user(), Duration.ZERO);
        try {
            reply(http, read(http, endpoint -> endpoint.awaitJob(await.job(), await.states(), wait)));
        } finally {
            waits.giveBack(caller.user());
        }
    }

    private void trace(Context http) {
        List<Protocol.Traced.Line> lines =
                read(
                                http,
                                endpoint -> endpoint.trace(JsonBodies.read(http, Protocol.Trace.class)
                                        .job()))
                        .stream()
                        .map(line -> new Protocol.Traced.Line(line.at().toEpochMilli(), line.source(), line.text()))
                        .toList();
        reply(http, new Protocol.Traced(lines));
    }

    private void why(Context http) {
        reply(http, read(http, endpoint -> {
            Protocol.Why why = JsonBodies.read(http, Protocol.Why.class);
            return endpoint.why(why.job(), why.atMillis() == null ? null : Instant.ofEpochMilli(why.atMillis()));
        }));
    }

    /** It may run hooks, so it counts as a change. */
    private void dryRun(Context http) {
        limits.admit(callers.identify(http), Demand.CHANGE);
        Submission job = JsonBodies.read(http, Call.SubmitJob.class).job();
        reply(http, gateway.endpointFor(callers.confirm(http)).dryRun(job));
    }

    /** A read passes the barrier, so a second look at the token afterwards misses no revocation. */
    private <T> T read(Context http, Function<Endpoint, T> question) {
        Identity caller = callers.identify(http);
        limits.admit(caller, Demand.READ);
        T answer = question.apply(gateway.endpointFor(caller));
        var unused = callers.identify(http);
        return answer;
    }

    static void reply(Context http, Object body) {
        http.contentType("application/json")
                .result(Protocol.JSON.valueToTree(body).toString());
    }
}
