package org.millrace.schemas.partition;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Command;

/** What ledgers say to a node shard about the partition of a vnode. */
public sealed interface HandoverCommand extends Command {
    /**
     * The reply to {@link LedgerCommand.ReleaseNode}.
     *
     * @param obstacle why the ledger keeps the vnode; null if it has given it up
     */
    record SettleHandover(String name, long epoch, @Nullable String obstacle) implements HandoverCommand {}

    /** {@code qrun -H} names a vnode that this partition's ledger lacks. The node's shard knows why, and refuses. */
    record RefuseForeignNode(String name, String partition) implements HandoverCommand {}
}
