package org.millrace.scheduler.placement;

import java.util.BitSet;
import java.util.List;
import org.millrace.scheduler.filter.Constraint;
import org.millrace.schemas.scheduler.Allocation;

/**
 * What one chunk needs, in numbers.
 *
 * @param amounts of consumables, as {@code exec_vnode} shows them
 */
record Shape(List<Allocation.Amount> amounts, Eligible eligible) {

    /** The vnodes that meet some constraints, and their hosts. */
    record Eligible(List<Constraint> constraints, BitSet vnodes, BitSet hosts) {}
}
