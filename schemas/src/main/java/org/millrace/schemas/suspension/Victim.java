package org.millrace.schemas.suspension;

import org.millrace.model.job.JobId;
import org.millrace.model.preemption.Method;

/** @param job as its ledger knows it, so the array for a subjob */
public record Victim(JobId job, long allocation, Method method) {}
