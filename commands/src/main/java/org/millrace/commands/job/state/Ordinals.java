package org.millrace.commands.job.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.IndexSet;

/** Numbers an array's subjobs from 0, so that a bitmap of them is dense whatever their indices are. */
final class Ordinals {
    private final List<IndexSet.Range> ranges;
    private final int[] firstIndices;
    private final int[] firstOrdinals;
    private final int size;

    Ordinals(IndexSet indices) {
        ranges = indices.ranges();
        firstIndices = ranges.stream().mapToInt(IndexSet.Range::first).toArray();
        firstOrdinals = new int[ranges.size()];
        int count = 0;
        for (int i = 0; i < ranges.size(); i++) {
            firstOrdinals[i] = count;
            count += ranges.get(i).size();
        }
        size = count;
    }

    int indexAt(int ordinal) {
        int at = floor(firstOrdinals, ordinal);
        return ranges.get(at).first()
                + (ordinal - firstOrdinals[at]) * ranges.get(at).step();
    }

    /** How many subjobs have a smaller index, which for a member is its ordinal. */
    int below(int index) {
        int at = floor(firstIndices, index);
        if (at < 0) {
            return 0;
        }
        IndexSet.Range range = ranges.get(at);
        return firstOrdinals[at] + Math.min(range.size(), (index - range.first() + range.step() - 1) / range.step());
    }

    boolean contains(int index) {
        int ordinal = below(index);
        return ordinal < size && indexAt(ordinal) == index;
    }

    /** The ordinals of the subjobs that have one of these indices; of all, for null. */
    BitSet among(@Nullable IndexSet wanted) {
        BitSet found = new BitSet();
        if (wanted == null) {
            found.set(0, size);
            return found;
        }
        for (IndexSet.Range range : wanted.ranges()) {
            IntStream.range(below(range.first()), below(range.last() + 1))
                    .filter(ordinal -> range.contains(indexAt(ordinal)))
                    .forEach(found::set);
        }
        return found;
    }

    IndexSet indicesOf(BitSet ordinals) {
        List<IndexSet.Range> found = new ArrayList<>();
        int from = ordinals.nextSetBit(0);
        int runEnd = 0;
        while (from >= 0) {
            int at = floor(firstOrdinals, from);
            runEnd = from < runEnd ? runEnd : ordinals.nextClearBit(from);
            int to = Math.min(runEnd, firstOrdinals[at] + ranges.get(at).size());
            found.add(new IndexSet.Range(
                    indexAt(from),
                    indexAt(to - 1),
                    to - from == 1 ? 1 : ranges.get(at).step()));
            from = ordinals.nextSetBit(to);
        }
        return new IndexSet(List.copyOf(found));
    }

    /** The position of the last value that is not above {@code key}, or -1. */
    private static int floor(int[] sorted, int key) {
        int at = Arrays.binarySearch(sorted, key);
        return at >= 0 ? at : -at - 2;
    }
}
