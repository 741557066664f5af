package org.millrace.schemas.backfill;

import java.time.Instant;
import org.millrace.model.job.JobId;
import org.millrace.schemas.scheduler.Allocation;

/**
 * A waiting job that later ones may not delay.
 *
 * @param version of the job, when the estimate was made
 * @param allocation where it is expected to run, and with which of its requests; nothing is set aside
 */
public record TopJob(JobId job, long version, Instant start, Allocation allocation) {}
