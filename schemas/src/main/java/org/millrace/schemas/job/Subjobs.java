package org.millrace.schemas.job;

import org.jspecify.annotations.Nullable;

/**
 * How far an array has come.
 *
 * @param active the subjobs that have a run
 * @param exiting the part of {@code active} that is being deleted
 * @param next counting subjobs from 0, all before this one have started or been deleted
 * @param exitStatus so far: 1 if a script has failed, 2 if Millrace has failed a subjob, else 0
 */
public record Subjobs(int total, int queued, int active, int exiting, int next, int exitStatus) {
    public static Subjobs of(int total) {
        return new Subjobs(total, total, 0, 0, 0, 0);
    }

    public int running() {
        return active - exiting;
    }

    public int unfinished() {
        return queued + active;
    }

    public int expired() {
        return total - unfinished();
    }

    public Subjobs plus(int moreQueued, int moreActive, int moreExiting) {
        return new Subjobs(total, queued + moreQueued, active + moreActive, exiting + moreExiting, next, exitStatus);
    }

    public Subjobs withNext(int ordinal) {
        return new Subjobs(total, queued, active, exiting, ordinal, exitStatus);
    }

    public Subjobs afterExit(@Nullable Integer status) {
        if (status == null || status == 0) {
            return this;
        }
        return new Subjobs(total, queued, active, exiting, next, Math.max(exitStatus, status < 0 ? 2 : 1));
    }
}
