package org.millrace.scheduler.filter;

import java.util.List;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.WaitReason;

/** A test of a vnode's description, never of its load. Equal constraints share one verdict, so each is a record. */
public interface Constraint {

    /** The resource or attribute that it looks at. */
    String name();

    /** As a user would write it in a chunk. */
    String written();

    boolean accepts(Node vnode);

    /** What was asked, beside what these vnodes, which it turned down, have instead. */
    WaitReason.Figures contrast(List<Node> refused);
}
