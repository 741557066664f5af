package org.millrace.schemas.partition;

import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.node.NodeCommand;

/** What node shards ask of a ledger when one of its vnodes is to change partition. */
public sealed interface LedgerCommand extends Command {
    /** Give the vnode up unless it is busy, and reply with {@link HandoverCommand.SettleHandover}. */
    record ReleaseNode(String name, long epoch) implements LedgerCommand {}

    /** The vnode is to go to a new partition. Refuse if it is busy, before any topic is made; else ask admission. */
    record CheckRelease(String partition, NodeCommand.ManageNode request) implements LedgerCommand {}
}
