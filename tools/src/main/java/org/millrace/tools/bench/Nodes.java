package org.millrace.tools.bench;

import java.io.IOException;
import java.util.function.Consumer;
import org.millrace.model.job.JobId;

/** Where a bench's jobs run. Nodes say for themselves what they have run, which is checked against the event log. */
interface Nodes {
    /** What each job is to do. */
    String script();

    /** Tells the witness of each run from now on: at once, or by the time that {@link #reportRuns} returns. */
    void reportTo(Consumer<JobId> witness);

    default void reportRuns() throws IOException {}
}
