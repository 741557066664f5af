package org.millrace.schemas.admission;

import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What admission has decided. */
public sealed interface AdmissionEvent extends Event {
    record JobAdmitted(JobId job, long rank, Tally tally) implements AdmissionEvent {}
}
