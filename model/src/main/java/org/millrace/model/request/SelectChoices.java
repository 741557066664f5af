package org.millrace.model.request;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.millrace.model.error.PbsError;

/**
 * A {@code select} with {@code ||} and brackets, which stands for several plain ones.
 *
 * <pre>
 * choice = sum , { "||" , sum } ;
 * sum    = item , { "+" , item } ;
 * item   = chunk | "(" , choice , ")" ;
 * </pre>
 */
public final class SelectChoices {
    private static final int DEEPEST = 8;

    /**
     * What an expansion would come to. The figures stop growing far beyond any limit.
     *
     * @param characters in all of the plain selects together
     */
    public record Extent(long count, long characters) {
        public static final long CEILING = 1L << 30;

        public Extent {
            count = Math.min(count, CEILING);
            characters = Math.min(characters, CEILING);
        }

        public Extent or(Extent other) {
            return new Extent(count + other.count, characters + other.characters);
        }

        /** Each of these joined with each of the others. */
        public Extent plus(Extent other) {
            return new Extent(count * other.count, characters * other.count + other.characters * count);
        }
    }

    /** What to make of a chunk, and of the two ways to combine things. */
    private record Reading<T>(
            Function<SelectScanner, T> chunk, BinaryOperator<T> plus, BinaryOperator<T> or, SelectScanner scanner) {

        T whole() {
            T all = choice(0);
            scanner.requireEnd();
            return all;
        }

        private T choice(int depth) {
            T all = sum(depth);
            while (scanner.take("||")) {
                all = or.apply(all, sum(depth));
            }
            return all;
        }

        private T sum(int depth) {
            T all = item(depth);
            while (scanner.take("+")) {
                all = plus.apply(all, item(depth));
            }
            return all;
        }

        private T item(int depth) {
            if (depth == DEEPEST && scanner.sees("(")) {
                throw PbsError.TOO_MANY_ALTERNATIVES
                        .exception()
                        .advising(scanner.fault("brackets may be " + DEEPEST + " deep at most")
                                .advice());
            }
            if (!scanner.take("(")) {
                return chunk.apply(scanner);
            }
            T inside = choice(depth + 1);
            if (!scanner.take(")")) {
                throw scanner.fault("expected :, +, || or a closing bracket here");
            }
            return inside;
        }
    }

    private SelectChoices() {}

    /** False for a select that is surely plain already. */
    public static boolean mayExpand(String select) {
        return select.indexOf('|') >= 0 || select.indexOf('(') >= 0;
    }

    /** Checks the syntax and counts, in constant memory. */
    public static Extent measure(String select) {
        return new Reading<>(SelectChoices::measureChunk, Extent::plus, Extent::or, new SelectScanner(select)).whole();
    }

    /** The plain selects, without blanks and with the leftmost choice varying slowest. {@link #measure} it first. */
    public static List<String> expand(String select) {
        Reading<List<StringBuilder>> reading = new Reading<>(
                scanner -> new ArrayList<>(
                        List.of(new StringBuilder(WrittenChunk.read(scanner).toString()))),
                SelectChoices::joined,
                (earlier, later) -> {
                    earlier.addAll(later);
                    return earlier;
                },
                new SelectScanner(select));
        return reading.whole().stream().map(StringBuilder::toString).toList();
    }

    private static Extent measureChunk(SelectScanner scanner) {
        int start = scanner.position();
        scanner.chunk(term -> {});
        return new Extent(1, scanner.position() - start + 1L);
    }

    /** The last of each left one's sums takes over its text, so a long sum is not copied at every step. */
    private static List<StringBuilder> joined(List<StringBuilder> lefts, List<StringBuilder> rights) {
        List<StringBuilder> sums = new ArrayList<>();
        for (StringBuilder left : lefts) {
            for (int index = 0; index < rights.size(); index++) {
                StringBuilder sum = index == rights.size() - 1 ? left : new StringBuilder(left);
                sums.add(sum.append('+').append(rights.get(index)));
            }
        }
        return sums;
    }
}
