package org.millrace.schemas.suspension;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.model.preemption.Method;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Row;

/** What a job shard stores of requests that wait for agents and ledgers. */
public sealed interface WatchRow extends Row {
    /**
     * A run that has been told to stop, end or resume.
     *
     * @param due when waiting for that ends
     * @param method how it is being taken off its vnodes; null if it is to resume
     * @param ticket null if no request waits
     */
    record Watch(
            JobId job,
            Instant due,
            @Nullable Method method,
            @Nullable Ticket ticket) implements WatchRow {}

    /**
     * A request that has parts.
     *
     * @param open how many are not done
     * @param parts those that are done and that the answer needs
     */
    record Gathering(String request, Origin asker, Kind kind, int open, List<Part> parts) implements WatchRow {}

    record Part(int position, Answer answer) {}

    enum Kind {
        /** A signal to one job. */
        ONE,
        /** A signal to subjobs, any of which may end meanwhile. */
        SUBJOBS,
        /** The answer tells of every job. */
        LIST
    }
}
