package org.millrace.scheduler.preemption;

import org.millrace.model.preemption.Method;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.suspension.Victim;

/**
 * A run that may be preempted.
 *
 * @param level the lowest of all for one that is already making way, since using it costs nothing
 */
record Target(LedgerEntry entry, Method method, long level) {
    static final long LEAVING = Long.MIN_VALUE;

    Holding holding() {
        return entry.holding();
    }

    Victim victim() {
        return new Victim(holding().job(), holding().id(), method);
    }
}
