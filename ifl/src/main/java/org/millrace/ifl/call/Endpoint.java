package org.millrace.ifl.call;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/**
 * A cluster, as one caller reaches it: over HTTP from a client, or directly inside a server. Failures are {@code
 * PbsException}s.
 */
public interface Endpoint extends AutoCloseable {
    /** Completes with the result once the change is stored. A repeat of a request id gives the first result again. */
    CompletableFuture<String> call(String requestId, Call call);

    /** Reflects every call that completed before it. */
    Listing query(Query query);

    /** The job's status once it is in one of these states, given as letters, or as it is when the wait is over. */
    Status awaitJob(String job, String states, Duration wait);

    /** The job's history, from the event log. */
    List<TraceLine> trace(String job);

    /**
     * What keeps the job from running, or kept it.
     *
     * @param at null for the present
     */
    default Explanation why(String job, @Nullable Instant at) {
        throw PbsError.UNKNOWN_REQUEST.exception();
    }

    /** What would become of the job. It fails as a submission would, and submits nothing. */
    default Explanation dryRun(Submission job) {
        throw PbsError.UNKNOWN_REQUEST.exception();
    }

    /** Asks the agent of a running job. This may take a few seconds, if it waits for the job to write something. */
    default CompletableFuture<StreamReply> stream(StreamRequest request) {
        return CompletableFuture.failedFuture(PbsError.NOT_SUPPORTED.exception());
    }

    @Override
    void close();
}
