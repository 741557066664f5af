package org.millrace.schemas.scheduler;

import java.time.Instant;
import java.util.List;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.schemas.admission.Tally;

/**
 * What a scheduler needs to know of a job that wants to start.
 *
 * @param job a job or an array; a subjob only for {@code qrun}
 * @param version changes with the job's request or state, and a proposal must name it
 * @param rank its place in the order of all jobs; lower comes first
 * @param priority the job's own {@code Priority}
 */
public record Candidate(
        JobId job,
        long version,
        Tally.Holder holder,
        long rank,
        int priority,
        Instant eligibleSince,
        List<Request> requests,
        boolean rerunnable) {
    /** For a job that may be run again. */
    public Candidate(
            JobId job,
            long version,
            Tally.Holder holder,
            long rank,
            int priority,
            Instant eligibleSince,
            List<Request> requests) {
        this(job, version, holder, rank, priority, eligibleSince, requests, true);
    }
}
