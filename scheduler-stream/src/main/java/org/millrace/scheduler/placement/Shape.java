package org.millrace.scheduler.placement;

import java.util.BitSet;
import java.util.List;
import org.millrace.scheduler.filter.Constraint;
import org.millrace.scheduler.provision.Wish;
import org.millrace.schemas.scheduler.Allocation;

/**
 * What one chunk needs, in numbers.
 *
 * @param amounts of consumables, as {@code exec_vnode} shows them
 */
record Shape(List<Allocation.Amount> amounts, Eligible eligible, Wish wish) {
    /** The vnodes that meet some constraints, and their hosts. */
    record Eligible(List<Constraint> constraints, BitSet vnodes, BitSet hosts) {}

    /** The same, with only these vnodes to choose from. */
    Shape within(BitSet vnodes, BitSet hosts) {
        return new Shape(
                amounts,
                new Eligible(
                        eligible.constraints(), common(eligible.vnodes(), vnodes), common(eligible.hosts(), hosts)),
                wish);
    }

    /** The same, as if no vnode had to change for it. */
    Shape granted() {
        return new Shape(amounts, eligible, wish.granted());
    }

    private static BitSet common(BitSet some, BitSet others) {
        BitSet both = (BitSet) some.clone();
        both.and(others);
        return both;
    }
}
