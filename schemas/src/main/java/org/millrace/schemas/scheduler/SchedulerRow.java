package org.millrace.schemas.scheduler;

import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.node.Node;

/** What a scheduler stores. */
public sealed interface SchedulerRow extends Row {
    record KnownNode(Node node) implements SchedulerRow {}
}
