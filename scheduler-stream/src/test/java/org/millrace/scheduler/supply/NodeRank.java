package org.millrace.scheduler.supply;

import java.util.Comparator;
import org.millrace.schemas.node.Node;

/** The default order of vnodes, for tests that need no settings. */
public final class NodeRank {
    /** Highest {@code Priority} first, then in order of creation. */
    public static final Comparator<Node> BY_PRIORITY = Comparator.comparingLong(NodeRank::priority)
            .reversed()
            .thenComparingLong(Node::serial)
            .thenComparing(Node::name);

    private NodeRank() {}

    private static long priority(Node node) {
        String priority = node.attributes().get("Priority");
        return priority == null ? 0 : Long.parseLong(priority);
    }
}
