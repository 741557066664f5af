package org.millrace.scheduler.policy;

import org.millrace.scheduler.ledger.RunningTotals;

/**
 * A run limit that stops a request, with its figures.
 *
 * @param resource empty for a limit on the number of jobs
 */
public record LimitReached(RunningTotals.Account account, String resource, long most, long used, long asked) {}
