package org.millrace.projections.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.IndexSet.Range;
import org.pcollections.TreePMap;

/** An immutable set of subjob indices that is cheap to search and to change, however many it holds. */
record IndexRanges(TreePMap<Integer, Range> byFirst) {
    static final IndexRanges NONE = new IndexRanges(TreePMap.empty());

    static IndexRanges of(IndexSet indices) {
        return NONE.plusAll(indices.ranges());
    }

    /** The ranges must lie outside the span of every other. */
    IndexRanges plusAll(List<Range> more) {
        TreePMap<Integer, Range> ranges = byFirst;
        for (Range range : more) {
            ranges = ranges.plus(range.first(), range);
        }
        return new IndexRanges(ranges);
    }

    boolean contains(int index) {
        Map.Entry<Integer, Range> below = byFirst.floorEntry(index);
        return below != null && below.getValue().contains(index);
    }

    /** The index must be a member already, or lie outside the span of every range. */
    IndexRanges plus(int index) {
        return contains(index) ? this : new IndexRanges(byFirst.plus(index, new Range(index, index, 1)));
    }

    /** Without the members from {@code first} to {@code last}, which are all in one range if they are members. */
    IndexRanges minus(int first, int last) {
        if (!contains(first)) {
            return this;
        }
        Range cut = requireNonNull(byFirst.floorEntry(first)).getValue();
        TreePMap<Integer, Range> ranges = byFirst.minus(cut.first());
        if (cut.first() < first) {
            ranges = ranges.plus(cut.first(), new Range(cut.first(), first - cut.step(), cut.step()));
        }
        if (last < cut.last()) {
            ranges = ranges.plus(last + cut.step(), new Range(last + cut.step(), cut.last(), cut.step()));
        }
        return new IndexRanges(ranges);
    }

    Iterator<Integer> iterator() {
        return Walk.through(
                byFirst.values().iterator(),
                range -> IntStream.range(0, range.size())
                        .map(step -> range.first() + step * range.step())
                        .iterator());
    }

    /** The members that are greater than this index. */
    Iterator<Integer> after(int index) {
        Integer first = byFirst.floorKey(index);
        return Walk.through(
                (first == null ? byFirst : byFirst.tailMap(first, true))
                        .values()
                        .iterator(),
                range -> IntStream.range(
                                index < range.first()
                                        ? 0
                                        : Math.min(range.size() - 1, (index - range.first()) / range.step()) + 1,
                                range.size())
                        .map(step -> range.first() + step * range.step())
                        .iterator());
    }

    /** As PBS writes it, with ranges that touch joined; {@code -} if empty. */
    @Override
    public String toString() {
        Deque<Range> joined = new ArrayDeque<>();
        for (Range range : byFirst.values()) {
            Range before = joined.peekLast();
            if (before != null && isDense(before) && isDense(range) && before.last() + 1 == range.first()) {
                joined.add(new Range(joined.removeLast().first(), range.last(), 1));
            } else {
                joined.add(range);
            }
        }
        return joined.isEmpty() ? "-" : new IndexSet(List.copyOf(joined)).toString();
    }

    private static boolean isDense(Range range) {
        return range.step() == 1 || range.size() == 1;
    }
}
