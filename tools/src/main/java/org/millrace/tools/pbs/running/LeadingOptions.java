package org.millrace.tools.pbs.running;

import java.util.List;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;

/** Reads a command line whose options end at the first operand, since those after it are another program's. */
final class LeadingOptions {
    private LeadingOptions() {}

    static Arguments parse(Syntax syntax, List<String> words) {
        int end = 0;
        while (end < words.size()
                && words.get(end).matches("(?s)-.+")
                && !words.get(end).equals("--")) {
            end += takesNextWord(syntax, words.get(end)) ? 2 : 1;
        }
        end = Math.min(end, words.size());
        int rest = end < words.size() && words.get(end).equals("--") ? end + 1 : end;
        return new Arguments(
                Arguments.parse(syntax, words.subList(0, end)).options(), words.subList(rest, words.size()), null);
    }

    private static boolean takesNextWord(Syntax syntax, String letters) {
        for (int at = 1; at < letters.length(); at++) {
            if (syntax.option(letters.substring(at, at + 1))
                    .filter(Syntax.Option::takesValue)
                    .isPresent()) {
                return at == letters.length() - 1;
            }
        }
        return false;
    }
}
