package org.millrace.scheduler.filter;

import java.util.List;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * A vnode that is tied to a queue runs only that queue's jobs, and a queue with such vnodes uses no others.
 *
 * @param queue empty for a queue that has no vnodes of its own
 */
public record QueueTie(String queue) implements Constraint {

    /** Empty if the vnode is tied to none. */
    public static String queueOf(Node vnode) {
        return vnode.attributes().getOrDefault("queue", "");
    }

    @Override
    public String name() {
        return "queue";
    }

    @Override
    public String written() {
        return "queue=" + queue;
    }

    @Override
    public boolean accepts(Node vnode) {
        return queueOf(vnode).equals(queue);
    }

    @Override
    public WaitReason.Figures contrast(List<Node> refused) {
        return WaitReason.Figures.mismatch(
                "a vnode tied to no queue", Matching.summary(refused.stream().map(QueueTie::queueOf)));
    }
}
