package org.millrace.scheduler.order;

import org.millrace.scheduler.policy.Applicant;
import org.millrace.schemas.scheduler.Candidate;

/** One thing that requests are ordered by, in one pass. */
interface Criterion {
    /** Numbers that are lexically lower for what goes first. They may rise when a job starts, but never fall. */
    double[] place(Candidate candidate, Applicant request);

    /** Takes note that this pass has started a request. */
    default void started(Applicant request) {}
}
