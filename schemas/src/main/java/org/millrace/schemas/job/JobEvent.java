package org.millrace.schemas.job;

import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What has happened to jobs. */
public sealed interface JobEvent extends Event {
    record Created(JobId job, Identity owner, JobSpec spec, String payload) implements JobEvent {}
}
