package org.millrace.commands.job.depend;

import org.millrace.model.job.Dependencies;
import org.millrace.schemas.job.Fate;
import org.millrace.schemas.job.JobRow;

/** What each type of dependency asks of the job that comes first. */
final class Conditions {
    private Conditions() {}

    /** @param type as either of the two jobs has it */
    static boolean isMet(Dependencies.Type type, Fate fate) {
        Fate.Result result = fate.result();
        return switch (type) {
            case AFTER, BEFORE -> fate.started();
            case AFTEROK, BEFOREOK -> result == Fate.Result.SUCCEEDED;
            case AFTERNOTOK, BEFORENOTOK -> result == Fate.Result.FAILED || result == Fate.Result.DELETED;
            case AFTERANY, BEFOREANY -> result != Fate.Result.ABANDONED;
            case RUNONE -> !fate.started();
        };
    }

    static boolean isBefore(Dependencies.Type type) {
        return type.mirror().isAfter();
    }

    /** Follows a job's id in a sentence. */
    static String describe(JobRow.Stub stub) {
        return stub.exitStatus() == null ? "was deleted" : "has finished with exit status " + stub.exitStatus();
    }
}
