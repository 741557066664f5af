package org.millrace.tools.bench;

import java.util.List;
import java.util.Locale;

/** What a bench gives the cluster to do. */
enum Workload {
    /** Single jobs, from submission to their end. */
    JOBS(List.of(Stage.values())),
    /** The subjobs of large arrays. */
    ARRAYS(List.of(Stage.STARTED, Stage.ENDED, Stage.FINISHED, Stage.SHOWN)),
    /** Single jobs for a stopped queue, where they are left waiting. */
    SUBMISSIONS(List.of(Stage.SENT, Stage.ADMITTED, Stage.STORED));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Stage> stages;

    Workload(List<Stage> stages) {
        this.stages = stages;
    }

    /** Those that each of its jobs passes, in order. */
    List<Stage> stages() {
        return stages;
    }

    boolean runsItsJobs() {
        return this != SUBMISSIONS;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
