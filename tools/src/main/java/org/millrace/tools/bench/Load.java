package org.millrace.tools.bench;

import java.time.Duration;

/**
 * How much of a workload to submit, and how hard. Submitting ends at the first of the two bounds.
 *
 * @param jobs each subjob counts as one
 * @param perSecond 0 for as fast as answers come
 * @param inFlight the most submissions that wait for an answer at once
 */
record Load(long jobs, Duration duration, int perSecond, int inFlight) {
    static final Duration UNBOUNDED = Duration.ofNanos(Long.MAX_VALUE);

    Load warmingUp(long fewJobs) {
        return new Load(fewJobs, UNBOUNDED, 0, inFlight);
    }
}
