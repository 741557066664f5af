package org.millrace.tools.host;

import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/**
 * The cluster as one hosted command sees it. A change that an earlier run of the command made is not asked for again.
 * An outage is left to the relay, which knows how long its caller will wait.
 */
final class ReplayingEndpoint implements Endpoint {
    private final Endpoint cluster;
    private final RelayLink link;
    private final Map<String, CallResult> earlier;

    ReplayingEndpoint(Endpoint cluster, RelayLink link, Map<String, CallResult> earlier) {
        this.cluster = cluster;
        this.link = link;
        this.earlier = earlier;
    }

    @Override
    public CompletableFuture<String> call(String requestId, Call call) {
        CallResult known = earlier.get(requestId);
        if (known != null) {
            return known.asFuture();
        }
        link.send(Frame.CHANGING);
        return reach(() -> cluster.call(requestId, call)).whenComplete((result, failure) -> {
            Throwable cause = failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
            if (cause == null) {
                link.keep(CallResult.success(requestId, result).encode());
            } else if (cause instanceof PbsException refusal && refusal.error().isOutage()) {
                link.tryAgain(reason(refusal));
            } else if (cause instanceof PbsException refusal) {
                link.keep(CallResult.refusal(requestId, refusal).encode());
            }
        });
    }

    @Override
    public Listing query(Query query) {
        Listing listing = reach(() -> cluster.query(query));
        return new Listing(() -> whileWanted(listing.found().iterator()), listing.missing());
    }

    /** Otherwise {@code qstat | head} would go through every job. */
    private Iterator<Status> whileWanted(Iterator<Status> found) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                requireRelay();
                return found.hasNext();
            }

            @Override
            public Status next() {
                return found.next();
            }
        };
    }

    @Override
    public Status awaitJob(String job, String states, Duration wait) {
        link.send(Frame.WAITING);
        return reach(() -> cluster.awaitJob(job, states, wait));
    }

    @Override
    public List<TraceLine> trace(String job) {
        return reach(() -> cluster.trace(job));
    }

    @Override
    public Explanation why(String job, @Nullable Instant at) {
        return reach(() -> cluster.why(job, at));
    }

    @Override
    public Explanation dryRun(Submission job) {
        return reach(() -> cluster.dryRun(job));
    }

    @Override
    public CompletableFuture<StreamReply> stream(StreamRequest request) {
        if (request instanceof StreamRequest.EndTasks) {
            // This is what a command does last, after its relay has been interrupted.
            return cluster.stream(request);
        }
        if (request instanceof StreamRequest.RunTasks) {
            link.send(Frame.WAITING);
        }
        return reach(() -> cluster.stream(request)).whenComplete((reply, failure) -> {
            Throwable cause = failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
            if (cause instanceof PbsException refusal && refusal.error().isOutage()) {
                link.tryAgain(reason(refusal));
            }
        });
    }

    @Override
    public void close() {
        cluster.close();
    }

    /** A command whose relay has left does nothing more: it was interrupted, or a replay has taken its place. */
    private void requireRelay() {
        if (link.hasEnded()) {
            throw PbsError.NO_SERVER.exception();
        }
    }

    private <T> T reach(Supplier<T> request) {
        requireRelay();
        try {
            return request.get();
        } catch (PbsException failure) {
            if (failure.error().isOutage()) {
                link.tryAgain(reason(failure));
            }
            throw failure;
        }
    }

    private static String reason(PbsException outage) {
        return outage.advice().isEmpty() ? outage.error().text() : outage.advice();
    }
}
