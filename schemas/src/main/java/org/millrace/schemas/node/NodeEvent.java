package org.millrace.schemas.node;

import org.millrace.schemas.envelope.Event;

/** What has happened to nodes. */
public sealed interface NodeEvent extends Event {
    record NodeDeleted(String name) implements NodeEvent {}
}
