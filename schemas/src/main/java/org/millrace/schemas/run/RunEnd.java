package org.millrace.schemas.run;

import java.time.Instant;

/**
 * An agent's report that a run has no process left and its files have been delivered.
 *
 * @param exitStatus for {@code EXITED} the script's status, 256 plus a signal's number, or PBS's negative number for a
 *     limit: -29 walltime, -28 cput, -27 mem, -26 vmem
 * @param stagedOut false if a file could not be delivered
 * @param note for the job's comment: the limit, the reason it could not start, or where output was kept; or empty
 */
public record RunEnd(
        RunId run, Outcome outcome, int exitStatus, Instant endedAt, Usage usage, boolean stagedOut, String note) {
    public enum Outcome {
        EXITED,
        /** The script is certain not to have started, so starting it again is safe. */
        NOT_STARTED,
        /** The script may have started, and nobody knows how it ended. */
        LOST
    }

    public RunEnd noting(String otherNote) {
        return new RunEnd(run, outcome, exitStatus, endedAt, usage, stagedOut, otherNote);
    }

    public RunEnd using(Usage otherUsage) {
        return new RunEnd(run, outcome, exitStatus, endedAt, otherUsage, stagedOut, note);
    }
}
