package org.millrace.server.limit;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Holds a command that runs inside the server to its user's rate limits. */
public record PacedEndpoint(Endpoint cluster, Identity caller, RateLimits limits) implements Endpoint {
    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        try {
            limits.await(caller, Demand.CHANGE);
        } catch (PbsException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
        return cluster.call(requestId, call);
    }

    @Override
    public Listing query(Query query) {
        limits.await(caller, Demand.READ);
        Listing listing = cluster.query(query);
        return new Listing(limits.paced(caller, listing.found()), listing.missing());
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        limits.await(caller, Demand.READ);
        return cluster.awaitJob(job, states, wait);
    }

    @Override
    public List<TraceLine> trace(String job) {
        limits.await(caller, Demand.READ);
        return cluster.trace(job);
    }

    /** These are bounded by how many may wait, since a terminal or a wide job rightly sends a great many. */
    @Override
    public CompletableFuture<StreamReply> stream(StreamRequest request) {
        return cluster.stream(request);
    }

    @Override
    public Explanation why(String job, @Nullable Instant at) {
        limits.await(caller, Demand.READ);
        return cluster.why(job, at);
    }

    @Override
    public Explanation dryRun(Submission job) {
        limits.await(caller, Demand.CHANGE);
        return cluster.dryRun(job);
    }

    @Override
    public void close() {
        cluster.close();
    }
}
