package org.millrace.schemas.provision;

import org.millrace.schemas.envelope.Row;

/** What a ledger stores of vnodes that are to change. */
public sealed interface ChangeRow extends Row {
    /** @param ordered its shard has been told, so only that shard's word lifts the lock */
    record ChangeLock(String vnode, long allocation, boolean ordered) implements ChangeRow {}
}
