package org.millrace.schemas.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Row;

/** What a job shard stores. */
public sealed interface JobRow extends Row {
    record Stub(
            JobId id,
            Identity owner,
            Instant endedAt,
            @Nullable Integer exitStatus,
            String payload) implements JobRow {}
}
