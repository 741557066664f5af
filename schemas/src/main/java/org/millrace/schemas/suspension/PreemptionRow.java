package org.millrace.schemas.suspension;

import java.time.Instant;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Row;

/** What a scheduler stores about preemptions that are under way. */
public sealed interface PreemptionRow extends Row {
    /** @param due when victims that have not answered count as failed */
    record Preemptor(JobId job, long allocation, Instant due) implements PreemptionRow {}

    /** @param preemptor the id of its allocation */
    record Displaced(long preemptor, Victim victim, Outcome outcome) implements PreemptionRow {}

    record Spared(long allocation, Instant until) implements PreemptionRow {}

    enum Outcome {
        AWAITED,
        PREEMPTED,
        FAILED
    }
}
