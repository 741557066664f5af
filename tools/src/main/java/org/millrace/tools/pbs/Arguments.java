package org.millrace.tools.pbs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command line, read as getopt reads it: letters may be run together, a value may touch its letter, and options may
 * follow operands. PBS's rules depend on the order of options, which the usual libraries do not keep.
 *
 * @param afterDashes the words after {@code --}, or null if there was none
 */
public record Arguments(
        List<Given> options,
        List<String> operands,
        @Nullable List<String> afterDashes) {
    /** One use of an option. The value is empty for a flag. */
    public record Given(String name, String value) {}

    public static Arguments parse(Syntax syntax, List<String> words) {
        List<Given> options = new ArrayList<>();
        List<String> operands = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                return new Arguments(options, operands, List.copyOf(rest));
            } else if (word.startsWith("--")) {
                options.add(longOption(syntax, word, rest));
            } else if (word.startsWith("-") && word.length() > 1) {
                options.addAll(letters(syntax, word, rest));
            } else {
                operands.add(word);
            }
        }
        return new Arguments(options, operands, null);
    }

    private static Given longOption(Syntax syntax, String word, Deque<String> rest) {
        String[] parts = word.substring(2).split("=", 2);
        Syntax.Option option = syntax.option(parts[0])
                .filter(found -> found.name().length() > 1 && (found.takesValue() || parts.length == 1))
                .orElseThrow(() -> new UsageException("unrecognized option '" + word + "'"));
        if (parts.length == 2) {
            return new Given(option.name(), parts[1]);
        }
        return new Given(option.name(), option.takesValue() ? nextValue(option, rest) : "");
    }

    private static List<Given> letters(Syntax syntax, String word, Deque<String> rest) {
        List<Given> given = new ArrayList<>();
        for (int i = 1; i < word.length(); i++) {
            String letter = word.substring(i, i + 1);
            Syntax.Option option =
                    syntax.option(letter).orElseThrow(() -> new UsageException("invalid option -- '" + letter + "'"));
            if (option.takesValue()) {
                given.add(new Given(letter, i + 1 < word.length() ? word.substring(i + 1) : nextValue(option, rest)));
                break;
            }
            given.add(new Given(letter, ""));
        }
        return given;
    }

    private static String nextValue(Syntax.Option option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new UsageException("option requires an argument -- '" + option.name() + "'");
        }
        return rest.removeFirst();
    }

    public boolean has(String name) {
        return value(name).isPresent();
    }

    /** The last value given. */
    public Optional<String> value(String name) {
        return values(name).stream().reduce((earlier, later) -> later);
    }

    public List<String> values(String name) {
        return options.stream()
                .filter(given -> given.name().equals(name))
                .map(Given::value)
                .toList();
    }

    /** The operands on both sides of {@code --}. */
    public List<String> allOperands() {
        return afterDashes == null
                ? operands
                : Stream.concat(operands.stream(), afterDashes.stream()).toList();
    }
}
