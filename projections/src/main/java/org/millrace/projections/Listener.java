package org.millrace.projections;

import java.time.Instant;
import org.millrace.model.job.JobId;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobEvent;

/**
 * Hears what an event changed, on the thread that applied it, once readers can see the change. A restart replays the
 * events since a snapshot, so a listener hears some again, and none from before it.
 */
public interface Listener {
    /** The list of runs for this host's agent is different. */
    default void runsChanged(String host) {}

    /** A change to a subjob is told for the subjob and for its array. */
    default void jobChanged(JobId job) {}

    /** A start of the job with this number, or of one of its subjobs, waits for {@code runjob} hooks. */
    default void startProposed(long job) {}

    default void suspended(JobEvent.Suspended event, Instant at) {}

    default void nodesChanged() {}

    /** This vnode waits for a server to call a {@code provision} hook. */
    default void provisionCallDue(String vnode) {}

    /** Any event of this partition's scheduler. */
    default void scheduled(String partition, EventRecord record) {}

    /** The job with this payload has left history, or the run with it is over, so nothing needs the payload any more. */
    default void payloadReleased(String name) {}

    default void accounted(AccountingRecord record) {}

    /** Any event of any owner. */
    default void applied(EventRecord record) {}
}
