package org.millrace.scheduler.backfill;

import java.time.Duration;
import java.time.Instant;
import org.millrace.model.calendar.Span;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.schemas.scheduler.Candidate;

/** One request of a waiting job. */
public record Contender(Candidate candidate, int index, Applicant applicant) {
    JobId job() {
        return candidate.job();
    }

    String queue() {
        return candidate.holder().queue();
    }

    Request request() {
        return candidate.requests().get(index);
    }

    /** How long its vnodes must be free. */
    public Duration length() {
        return Walltimes.needed(applicant.amounts());
    }

    Span from(Instant start) {
        return Span.lasting(start, length());
    }
}
