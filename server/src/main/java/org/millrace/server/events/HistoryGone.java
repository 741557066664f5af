package org.millrace.server.events;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.envelope.ShardId;

/** The ways to say that events have been trimmed away. */
public final class HistoryGone {
    private HistoryGone() {}

    /** @param start the earliest time that can be asked for */
    public static PbsException before(Instant start) {
        return PbsError.HISTORY_GONE
                .exception()
                .advising("it begins at " + start.plusMillis(999).truncatedTo(ChronoUnit.SECONDS)
                        + "; the server's event_history_duration says how long events are kept");
    }

    public static PbsException unread(ShardId shard) {
        return PbsError.HISTORY_GONE
                .exception()
                .advising("events of " + shard + " were trimmed before they were read; the server's"
                        + " event_history_duration says how long they are kept");
    }
}
