package org.millrace.schemas.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.Usage;

/**
 * How a job, array or subjob finished.
 *
 * @param exitStatus null unless a run ended with it, or it is an array that has begun
 * @param at shown as {@code obittime}
 * @param stagedOut null unless an agent reported the end
 * @param note the limit that it broke, why it was aborted, or where its output was kept; or empty
 */
public record JobEnd(
        Cause cause,
        @Nullable Integer exitStatus,
        Instant at,
        Usage usage,
        @Nullable Boolean stagedOut,
        String note) {

    public enum Cause {
        EXITED,
        DELETED,
        /** The server gave it up, since it could never run. */
        ABORTED,
        /** Its run was lost, and it may not run again. */
        LOST
    }

    /** An end that no agent reported. */
    public static JobEnd unreported(Cause cause, @Nullable Integer exitStatus, Instant at, String note) {
        return new JobEnd(cause, exitStatus, at, Usage.NONE, null, note);
    }
}
