package org.millrace.schemas.node;

import java.time.Instant;
import org.millrace.schemas.envelope.Row;

/** What a node shard stores. */
public sealed interface NodeRow extends Row {
    record NodeEntry(Node node, Instant stateChangedAt) implements NodeRow {}
}
