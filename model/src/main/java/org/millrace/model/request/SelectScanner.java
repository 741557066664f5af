package org.millrace.model.request;

import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.millrace.model.error.Marks;
import org.millrace.model.error.PbsException;

/** Reads the text of a {@code select} from left to right, and keeps nothing of what it has passed. */
final class SelectScanner {
    private static final String EXAMPLE = "; write chunks like select=2:ncpus=4:mem=8gb";
    private static final Set<String> TIMES = Set.of("walltime", "cput");

    private final String text;
    private int position;

    SelectScanner(String text) {
        this.text = text;
    }

    int position() {
        return position;
    }

    /** Passes over this token if it comes next. */
    boolean take(String token) {
        boolean found = sees(token);
        position += found ? token.length() : 0;
        return found;
    }

    boolean sees(String token) {
        skip(Character::isWhitespace);
        return text.startsWith(token, position);
    }

    void requireEnd() {
        if (sees(")")) {
            throw fault("this bracket was never opened");
        }
        if (position < text.length()) {
            throw fault(sees("|") ? "write || between alternatives" : "expected :, + or || here" + EXAMPLE);
        }
    }

    /**
     * Reads one chunk.
     *
     * @param terms gets each one, with any quotes still around its value
     * @return its count, unless that is left out
     */
    OptionalInt chunk(Consumer<Term> terms) {
        skip(Character::isWhitespace);
        String digits = read(SelectScanner::isDigit);
        OptionalInt count =
                digits.isEmpty() ? OptionalInt.empty() : OptionalInt.of(WrittenChunk.parseCount(digits, "select"));
        if (count.isEmpty() && !isAtName()) {
            throw fault("expected a chunk here" + EXAMPLE);
        }
        String previous = "";
        for (boolean more = count.isEmpty() || take(":"); more; more = take(":")) {
            Term term = term(previous);
            terms.accept(term);
            previous = term.resource();
        }
        return count;
    }

    PbsException fault(String what) {
        return ResourceValues.illegal("select", Marks.under(text, position, what));
    }

    private Term term(String previous) {
        skip(Character::isWhitespace);
        if (!isAtName()) {
            // The colons of a time cut it into pieces that are no terms.
            throw TIMES.contains(previous)
                    ? ResourceValues.jobWideInChunk(previous)
                    : fault("expected RESOURCE=VALUE here" + EXAMPLE);
        }
        int start = position;
        String name = read(next -> isLetter(next) || isDigit(next) || "_.-".indexOf(next) >= 0);
        skip(Character::isWhitespace);
        Operator operator = Operator.at(text, position)
                .orElseThrow(() ->
                        fault("expected = or a comparison after " + ResourceValues.quoted(name) + hintAfter(start)));
        position += operator.symbol().length();
        return new Term(name, operator, value());
    }

    /** For a name that starts there and has no operator. */
    private String hintAfter(int start) {
        if (text.startsWith("||", start - 2)) {
            return "; each side of || is a whole chunk, as in select=1:host=n1||1:host=n2";
        }
        // A shell takes an unquoted > for a redirection, and the text ends there.
        return position == text.length() ? EXAMPLE + ", and in a shell quote any < or >" : EXAMPLE;
    }

    private String value() {
        if (sees("<") || sees(">")) {
            throw fault("the comparisons are ==, !=, <, <=, > and >=");
        }
        if (sees("\"") || sees("'")) {
            int end = text.indexOf(text.charAt(position), position + 1);
            if (end < 0) {
                throw fault("this quote is never closed");
            }
            String quoted = text.substring(position, end + 1);
            position = end + 1;
            return quoted;
        }
        String bare = read(Quoting::isPlain);
        if (bare.isEmpty()) {
            throw fault("expected a value here; one with punctuation needs quotes");
        }
        return bare;
    }

    private boolean isAtName() {
        return position < text.length() && isLetter(text.charAt(position));
    }

    private String read(IntPredicate belongs) {
        int start = position;
        skip(belongs);
        return text.substring(start, position);
    }

    private void skip(IntPredicate belongs) {
        while (position < text.length() && belongs.test(text.charAt(position))) {
            position++;
        }
    }

    private static boolean isLetter(int character) {
        return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
