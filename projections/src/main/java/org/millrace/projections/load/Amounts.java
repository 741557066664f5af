package org.millrace.projections.load;

import org.pcollections.TreePMap;

/** Immutable sums by name. One that has fallen back to zero is kept, as PBS goes on showing it. */
public record Amounts(TreePMap<String, Long> byName) {
    public static final Amounts NONE = new Amounts(TreePMap.empty());

    public long of(String name) {
        return byName.getOrDefault(name, 0L);
    }

    Amounts plus(String name, long amount) {
        return new Amounts(byName.plus(name, of(name) + amount));
    }
}
