package org.millrace.schemas.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a job or subjob so far.
 *
 * @param runCount the starts so far, which is also the version of the latest run
 * @param failedStarts how many of the latest runs, in a row, never began
 * @param failedProvisions how often a vnode has failed to provision for it, since it last ran or was held for that
 * @param startedAt of the latest run; for an array, of its first subjob
 * @param run the current one, or in a finished job the one that ended it
 * @param note why it was held or requeued; or empty
 * @param end set only in the finished jobs that history keeps
 */
public record Progress(
        int runCount,
        int failedStarts,
        int failedProvisions,
        @Nullable Instant startedAt,
        @Nullable Run run,
        @Nullable Deletion deletion,
        String note,
        @Nullable JobEnd end) {

    /** @param runCount what the job was submitted with, usually 0 */
    public static Progress unstarted(int runCount) {
        return new Progress(runCount, 0, 0, null, null, null, "", null);
    }

    public Progress started(Run next, Instant at) {
        return new Progress(next.version(), failedStarts, failedProvisions, at, next, deletion, "", end);
    }

    public Progress begun(Instant at) {
        return new Progress(runCount, failedStarts, failedProvisions, at, run, deletion, note, end);
    }

    public Progress with(Run changed) {
        return new Progress(runCount, failedStarts, failedProvisions, startedAt, changed, deletion, note, end);
    }

    public Progress requeued(int failures, String why) {
        return new Progress(runCount, failures, failedProvisions, startedAt, null, deletion, why, end);
    }

    public Progress provisioningLeft(int failures, @Nullable Instant start) {
        return new Progress(runCount, failedStarts, failures, start, run, deletion, note, end);
    }

    public Progress noting(String text) {
        return new Progress(runCount, failedStarts, failedProvisions, startedAt, run, deletion, text, end);
    }

    public Progress deleted(Deletion wish) {
        Run ending = run == null ? null : run.in(Run.Stage.ENDING);
        return new Progress(runCount, failedStarts, failedProvisions, startedAt, ending, wish, note, end);
    }

    public Progress ended(JobEnd how) {
        return new Progress(runCount, failedStarts, failedProvisions, startedAt, run, deletion, note, how);
    }
}
