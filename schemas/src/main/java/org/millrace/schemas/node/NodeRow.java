package org.millrace.schemas.node;

import java.time.Instant;
import java.util.List;
import org.millrace.schemas.envelope.Row;

/** What a node shard stores. */
public sealed interface NodeRow extends Row {

    /** @param stateChangedAt when it was made, or last went up, down, offline or back */
    record NodeEntry(Node node, NodeSources sources, Instant stateChangedAt) implements NodeRow {}

    /** A vnode that is down and whose jobs have not been given up yet. */
    record Silence(String name, Instant since) implements NodeRow {}

    /** The requests for which the ledger was asked to give a vnode up, since the ledger was last sent that vnode. */
    record DeletionRequests(List<String> ids) implements NodeRow {}

    /** A vnode that is not named as its host is. The shard that owns the host's name keeps the row. */
    record Guest(String name) implements NodeRow {}

    /** The highest serial that the shard has given out. */
    record LastNodeSerial(long serial) implements NodeRow {}
}
