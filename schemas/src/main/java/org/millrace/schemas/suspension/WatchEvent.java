package org.millrace.schemas.suspension;

import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** A job shard's own notes on requests that wait for agents and ledgers. */
public sealed interface WatchEvent extends Event {
    record WatchSet(WatchRow.Watch watch) implements WatchEvent {}

    record WatchEnded(JobId job) implements WatchEvent {}

    record GatheringOpened(WatchRow.Gathering gathering) implements WatchEvent {}

    /**
     * A gathering with no open part is over.
     *
     * @param more open parts, or fewer if it is negative
     * @param kept a part that the answer needs
     */
    record PartsCounted(String request, int more, WatchRow.@Nullable Part kept) implements WatchEvent {}
}
