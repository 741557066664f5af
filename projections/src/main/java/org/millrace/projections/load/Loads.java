package org.millrace.projections.load;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.pcollections.TreePMap;

/** What jobs add up to at one moment: in all, in each queue and on each vnode. */
public record Loads(QueueLoad overall, TreePMap<String, QueueLoad> queues, TreePMap<String, NodeLoad> vnodes) {
    public static final Loads NONE = new Loads(QueueLoad.NONE, TreePMap.empty(), TreePMap.empty());

    public QueueLoad ofQueue(String name) {
        return queues.getOrDefault(name, QueueLoad.NONE);
    }

    public NodeLoad ofVnode(String name) {
        return vnodes.getOrDefault(name, NodeLoad.NONE);
    }

    /** With what a running reservation holds beyond what the jobs of its queue do. */
    public Loads reserving(String queue, Map<String, Long> held) {
        Amounts assigned = overall.assigned();
        for (Map.Entry<String, Long> amount : held.entrySet()) {
            long unused = amount.getValue() - ofQueue(queue).assigned().of(amount.getKey());
            assigned = assigned.plus(amount.getKey(), Math.max(0, unused));
        }
        return new Loads(new QueueLoad(overall.states(), assigned), queues, vnodes);
    }

    /** @param times negative to take jobs away */
    Loads counting(Footprint job, int times) {
        return new Loads(
                overall.plus(job, times),
                queues.plus(job.queue(), ofQueue(job.queue()).plus(job, times)),
                vnodes);
    }

    Loads changing(String vnode, UnaryOperator<NodeLoad> change) {
        return new Loads(overall, queues, vnodes.plus(vnode, change.apply(ofVnode(vnode))));
    }
}
