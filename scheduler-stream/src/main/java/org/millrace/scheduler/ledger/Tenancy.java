package org.millrace.scheduler.ledger;

import java.util.List;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;

/** What one allocation holds of one vnode. */
public record Tenancy(LedgerEntry entry, List<Allocation.Amount> amounts) {}
