package org.millrace.schemas.job;

/** How a job ended, as its dependents see it. */
public record Fate(boolean started, Result result) {
    public enum Result {
        SUCCEEDED,
        FAILED,
        DELETED,
        /** It was itself still waiting for another job, so nothing that follows it can run. */
        ABANDONED
    }
}
