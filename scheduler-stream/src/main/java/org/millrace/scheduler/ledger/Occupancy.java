package org.millrace.scheduler.ledger;

import java.util.List;
import java.util.Optional;
import org.millrace.schemas.node.Node;

/** The vnodes and what is on them, really or on paper. */
public interface Occupancy {
    Optional<Node> node(String name);

    VnodeLoad loadOf(String vnode);

    /** Whether the vnode takes no new job because it is to be provisioned. */
    boolean isLocked(String vnode);

    /** For the one index over it: the vnodes whose load or state has changed since the last call. */
    List<String> takeChangedVnodes();
}
