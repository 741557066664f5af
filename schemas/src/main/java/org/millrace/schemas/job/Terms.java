package org.millrace.schemas.job;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.admission.Tally;

/**
 * On what terms a job is queued.
 *
 * @param partition whose scheduler places it; null while it is in a routing queue
 * @param weight what the job, or each of its subjobs, counts for against queued limits
 */
public record Terms(JobSpec spec, @Nullable String partition, Tally.Count weight) {
    public Terms with(JobSpec changed) {
        return new Terms(changed, partition, weight);
    }
}
