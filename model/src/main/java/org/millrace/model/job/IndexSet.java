package org.millrace.model.job;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Subjob indices, written {@code 1-9:2} or {@code 1,3,7-9}: ascending ranges that do not overlap. */
public record IndexSet(List<Range> ranges) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");

    /** Every {@code step}th index from {@code first} to {@code last}, which are both members. */
    public record Range(int first, int last, int step) {
        public int size() {
            return (last - first) / step + 1;
        }

        public boolean contains(int index) {
            return index >= first && index <= last && (index - first) % step == 0;
        }

        @Override
        public String toString() {
            return first == last ? Integer.toString(first) : first + "-" + last + (step == 1 ? "" : ":" + step);
        }
    }

    public static IndexSet parse(String text) {
        List<Range> ranges = Arrays.stream(text.split(",", -1))
                .map(IndexSet::parseRange)
                .sorted(Comparator.comparingInt(Range::first))
                .toList();
        for (int i = 1; i < ranges.size(); i++) {
            if (ranges.get(i).first() <= ranges.get(i - 1).last()) {
                throw illegal(ranges.get(i - 1) + " and " + ranges.get(i) + " overlap");
            }
        }
        return new IndexSet(ranges);
    }

    public static boolean isWellFormed(String text) {
        try {
            return !parse(text).ranges().isEmpty();
        } catch (PbsException malformed) {
            return false;
        }
    }

    private static Range parseRange(String text) {
        Matcher range = RANGE.matcher(text.strip());
        if (!range.matches()) {
            throw illegal("\"" + text + "\" is not a range; write FIRST-LAST or FIRST-LAST:STEP");
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
        if (last < first || step == 0) {
            throw illegal("\"" + text + "\" must count upwards, by at least 1");
        }
        int lastMember = last - (last - first) % step;
        return new Range(first, lastMember, lastMember == first ? 1 : step);
    }

    private static PbsException illegal(String advice) {
        return PbsError.BAD_VALUE.about("array_indices_submitted").advising(advice);
    }

    public int size() {
        return ranges.stream().mapToInt(Range::size).sum();
    }

    public boolean contains(int index) {
        return ranges.stream().anyMatch(range -> range.contains(index));
    }

    /** The smallest member that is at least {@code index}. */
    public OptionalInt ceiling(int index) {
        for (Range range : ranges) {
            if (index <= range.last()) {
                int from = Math.max(index, range.first());
                return OptionalInt.of(from + Math.floorMod(range.first() - from, range.step()));
            }
        }
        return OptionalInt.empty();
    }

    public IntStream stream() {
        return ranges.stream()
                .flatMapToInt(range -> IntStream.range(0, range.size()).map(n -> range.first() + n * range.step()));
    }

    @Override
    public String toString() {
        return ranges.stream().map(Range::toString).collect(Collectors.joining(","));
    }
}
