package org.millrace.schemas.job;

import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;

/** A dependency as one of its two jobs has it. The other has the mirror image. */
public record Link(Dependencies.Type type, JobId other) {}
