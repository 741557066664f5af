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

    /** @param due when a window next opens or closes, or an iteration is up; null if neither will happen */
    record WindowsWatched(@Nullable Instant due) implements BackfillEvent {}
}
