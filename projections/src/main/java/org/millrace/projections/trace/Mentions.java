package org.millrace.projections.trace;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.job.JobEvent;

/** Finds the jobs that an event names, whatever kind of event it is. */
final class Mentions {
    /** Deep enough for a list of records that each name a job, and no deeper: placements can be huge. */
    private static final int DEPTH = 3;

    private Mentions() {}

    static boolean any(Event event, Predicate<JobId> isWanted) {
        if (event instanceof JobEvent.OfJob own) {
            return isWanted.test(own.job());
        }
        return !(event instanceof CommonEvent) && any(event, isWanted, DEPTH);
    }

    private static boolean any(Object value, Predicate<JobId> isWanted, int depth) {
        if (value instanceof JobId id) {
            return isWanted.test(id);
        }
        if (depth == 0) {
            return false;
        }
        Collection<?> inside =
                value instanceof List<?> list ? list : Components.of(value).values();
        return inside.stream().anyMatch(item -> any(item, isWanted, depth - 1));
    }
}
