package org.millrace.commands.admission.partition;

import java.util.List;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.partition.PartitionRow;

/** The requests that wait for new partitions, and the vnodes that bind a queue to a partition. */
public final class PartitionState {
    private final Table<PartitionRow.WaitingRequest> waiting;
    private final Table<PartitionRow.Tie> tiesByNode;
    private final Table<PartitionRow.Tie> tiesByQueue;

    public PartitionState(Store store) {
        waiting = new Table<>(store, "partition-wait", PartitionRow.WaitingRequest.class);
        tiesByNode = new Table<>(store, "node-tie", PartitionRow.Tie.class);
        tiesByQueue = new Table<>(store, "queue-tie", PartitionRow.Tie.class);
    }

    /** The partitions that requests wait for. A server creates their topics. */
    public List<String> awaited() {
        return waiting().stream()
                .flatMap(request -> request.partitions().stream())
                .distinct()
                .toList();
    }

    List<PartitionRow.WaitingRequest> waiting() {
        return waiting.all();
    }

    List<PartitionRow.Tie> tiesOf(String queue) {
        return tiesByQueue.first(Key.of(queue), Integer.MAX_VALUE);
    }

    void awaited(PartitionEvent.PartitionsAwaited event) {
        Origin origin = event.request().origin();
        waiting.put(Key.of(origin.caller().user()).and(origin.requestId()), event.request());
    }

    void resumed(PartitionEvent.WaitingRequestResumed event) {
        waiting.remove(Key.of(event.user()).and(event.requestId()));
    }

    void tieNoted(PartitionEvent.TieNoted event) {
        Key node = Key.of(event.node());
        tiesByNode
                .get(node)
                .ifPresent(old -> tiesByQueue.remove(Key.of(old.queue()).and(old.node())));
        PartitionRow.Tie tie = event.tie();
        if (tie == null) {
            tiesByNode.remove(node);
        } else {
            tiesByNode.put(node, tie);
            tiesByQueue.put(Key.of(tie.queue()).and(tie.node()), tie);
        }
    }
}
