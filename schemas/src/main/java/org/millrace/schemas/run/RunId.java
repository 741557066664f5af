package org.millrace.schemas.run;

import org.millrace.model.job.JobId;

/** One start of one job or subjob. The version rises with each start. */
public record RunId(JobId job, int version) {}
