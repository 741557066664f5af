package org.millrace.schemas.suspension;

import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What a ledger has learnt and decided about suspended runs. */
public sealed interface PauseEvent extends Event {
    /** @param job as the ledger knows it, so the array for a subjob */
    record PauseChanged(JobId job, long allocation, Pause pause) implements PauseEvent {}

    record Redescribed(long allocation, Traits traits) implements PauseEvent {}
}
