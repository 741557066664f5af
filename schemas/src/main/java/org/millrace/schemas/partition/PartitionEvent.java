package org.millrace.schemas.partition;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Event;

/** What admission has decided about partitions. Publishing one is a change to the server's attributes. */
public sealed interface PartitionEvent extends Event {
    /** A request is sound, but names partitions that have no topics yet. */
    record PartitionsAwaited(PartitionRow.WaitingRequest request) implements PartitionEvent {}

    record WaitingRequestResumed(String user, String requestId) implements PartitionEvent {}

    record TieNoted(String node, PartitionRow.@Nullable Tie tie) implements PartitionEvent {}
}
