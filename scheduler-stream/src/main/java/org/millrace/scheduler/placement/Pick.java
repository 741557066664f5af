package org.millrace.scheduler.placement;

import java.util.List;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/** One chunk's part of one vnode, before it has a position and devices. */
public record Pick(int chunk, Node vnode, List<Allocation.Amount> amounts) {}
