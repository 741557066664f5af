package org.millrace.projections.load;

import java.util.List;
import org.pcollections.TreePMap;

/** Immutable sums by name. One that has fallen back to zero is kept, as PBS goes on showing it. */
public record Amounts(TreePMap<String, Long> byName) {
    public static final Amounts NONE = new Amounts(TreePMap.empty());

    static Amounts zeroOf(List<String> names) {
        return new Amounts(names.stream().collect(TreePMap.toTreePMap(name -> name, name -> 0L)));
    }

    List<String> names() {
        return List.copyOf(byName.keySet());
    }

    public long of(String name) {
        return byName.getOrDefault(name, 0L);
    }

    Amounts plus(String name, long amount) {
        return new Amounts(byName.plus(name, of(name) + amount));
    }
}
