package org.millrace.ifl;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;

/** A connection to a cluster. Connect once, call, close. */
public final class Ifl implements AutoCloseable {
    private final Endpoint endpoint;
    private final String requestPrefix;
    private final AtomicLong requests = new AtomicLong();

    /**
     * @param requestPrefix unique to this connection. Making the same calls again under the same prefix repeats their
     *     results and not their effects
     */
    public Ifl(Endpoint endpoint, String requestPrefix) {
        this.endpoint = endpoint;
        this.requestPrefix = requestPrefix;
    }

    /** Makes a change, and returns its result once it is stored. */
    public String call(Call call) {
        return await(callAsync(call));
    }

    /** Starts a change without waiting for it. */
    public CompletableFuture<String> callAsync(Call call) {
        return endpoint.call(requestPrefix + "." + requests.incrementAndGet(), call);
    }

    /** The result of {@link #callAsync}, or the {@code PbsException} that it failed with. */
    public static String await(CompletableFuture<String> result) {
        try {
            return result.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof PbsException refusal ? refusal : failure;
        }
    }

    public Listing query(Query query) {
        return endpoint.query(query);
    }

    /** The job's status once it is in one of these states, given as letters, or as it is when the wait is over. */
    public Status awaitJob(String job, String states, Duration wait) {
        return endpoint.awaitJob(job, states, wait);
    }

    /** The job's history, from the event log. */
    public List<TraceLine> traceJob(String job) {
        return endpoint.trace(job);
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
