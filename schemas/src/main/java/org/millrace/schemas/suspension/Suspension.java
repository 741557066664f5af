package org.millrace.schemas.suspension;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.Usage;

/**
 * One suspension of a run, from the request to stop it until it resumes.
 *
 * @param stopped null until the agent has confirmed
 * @param resumable its scheduler resumes it when there is room
 */
public record Suspension(Cause cause, @Nullable Stopped stopped, boolean resumable) {
    /** @param usage of the run until then */
    public record Stopped(Instant at, Release release, Usage usage) {}
}
