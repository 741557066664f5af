package org.millrace.schemas.backfill;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What a scheduler expects of the future. */
public sealed interface BackfillEvent extends Event {
    /** The job has become a top job, or its start or vnodes have changed. */
    record Estimated(TopJob top) implements BackfillEvent {}

    /** The job is no longer a top job. */
    record EstimateDropped(JobId job) implements BackfillEvent {}

    /** @param due when a queue's window or dedicated time next opens or closes; null if there is neither */
    record WindowsWatched(@Nullable Instant due) implements BackfillEvent {}
}
