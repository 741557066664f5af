package org.millrace.tools.pbs.submit.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Arguments.Given;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Reads options from words that people typed or pasted, mending dashes and lists that blanks have broken up. */
public final class OptionWords {
    public static final Pattern LONG_DASH = Pattern.compile("[\u2010-\u2015\u2212]");

    private static final Pattern OPENS_CURLY_QUOTE = Pattern.compile("(?:^(?:-\\w)?|=)[\u2018\u201c\u201e]");
    private static final Pattern NAMES_A_VALUE = Pattern.compile("(?s)(?:\\d+:)?[\\w.-]+\\s*=.*|wd(?:,.*)?");

    private final Syntax syntax;
    private final Source source;
    private final Notes notes;
    private final Deque<Word> rest;

    private OptionWords(Syntax syntax, List<Word> words, Source source, Notes notes) {
        this.syntax = syntax;
        this.source = source;
        this.notes = notes;
        this.rest = new ArrayDeque<>(words);
    }

    public static Arguments commandLine(Syntax syntax, List<String> words, Notes notes) {
        return new OptionWords(syntax, words.stream().map(Word::of).toList(), Source.COMMAND_LINE, notes).read();
    }

    /** Reads a directive or the server's default arguments, which hold nothing but options. */
    public static List<Given> line(Syntax syntax, String text, Source source, Notes notes) {
        try {
            Arguments read = new OptionWords(syntax, ShellWords.split(text), source, notes).read();
            if (!read.operands().isEmpty() || read.afterDashes() != null) {
                throw new UsageException(
                        "\""
                                + (read.operands().isEmpty()
                                        ? "--"
                                        : read.operands().get(0)) + "\" is not an option",
                        "put a comma between resources, quotes around a value with blanks, and # before a remark");
            }
            return read.options();
        } catch (UsageException mistake) {
            throw new Refusal(
                    Refusal.FAILURE, "directive error: " + mistake.getMessage(), source.quote(text), mistake.advice());
        }
    }

    private Arguments read() {
        List<Given> options = new ArrayList<>();
        List<String> operands = new ArrayList<>();
        while (!rest.isEmpty()) {
            Word word = withPlainDash(rest.removeFirst());
            if (word.text().equals("--")) {
                return new Arguments(
                        options, operands, rest.stream().map(Word::text).toList());
            } else if (word.text().startsWith("-") && word.text().length() > 1) {
                options.addAll(options(unpasted(splitAtNoBreakSpaces(word))));
            } else {
                operands.add(word.text());
            }
        }
        return new Arguments(options, operands, null);
    }

    private Word withPlainDash(Word word) {
        if (!LONG_DASH.matcher(word.text()).lookingAt()) {
            return word;
        }
        notes.add(source.quote(word.text()) + ": read the long dash as a hyphen");
        // Word processors make one long dash of two hyphens.
        String dash = word.text().substring(1).matches("OR|ALL") ? "--" : "-";
        return new Word(dash + word.text().substring(1), dash + word.listText().substring(1));
    }

    /** A shell leaves {@code -l}, a no-break space and a value as one word. */
    private Word splitAtNoBreakSpaces(Word word) {
        if (source.kind() != Source.Kind.COMMAND_LINE || word.text().indexOf('\u00a0') != 2) {
            return word;
        }
        List<String> parts = List.of(word.text().split("\u00a0+"));
        for (int i = parts.size() - 1; i > 0; i--) {
            rest.addFirst(Word.of(parts.get(i)));
        }
        return Word.of(parts.get(0));
    }

    /** A shell takes curly quotes for text, and splits what is between them. */
    private Word unpasted(Word word) {
        if (source.kind() != Source.Kind.COMMAND_LINE
                || !OPENS_CURLY_QUOTE.matcher(word.text()).find()) {
            return word;
        }
        StringBuilder pasted = new StringBuilder(word.text());
        long quotes = word.text().chars().filter(ShellWords::isCurlyQuote).count();
        while (quotes % 2 == 1 && !rest.isEmpty()) {
            String next = rest.removeFirst().text();
            pasted.append(' ').append(next);
            quotes += next.chars().filter(ShellWords::isCurlyQuote).count();
        }
        List<Word> words = ShellWords.split(pasted.toString());
        return words.size() == 1 ? words.get(0) : Word.of(pasted.toString());
    }

    private List<Given> options(Word word) {
        ForeignOptions.refuse(word.text());
        int end = endOfLetters(word.text());
        if (end < 0) {
            return Arguments.parse(syntax, List.of(word.text())).options();
        }
        String letters = word.text().substring(0, end);
        if (end == word.text().length() && rest.isEmpty()) {
            throw new UsageException("option requires an argument -- '" + letters.charAt(end - 1) + "'");
        }
        Word value = end == word.text().length()
                ? unpasted(rest.removeFirst())
                : new Word(word.text().substring(end), word.listText().substring(end));
        String text = switch (letters.charAt(end - 1)) {
            case 'l' -> wholeList(value, true).listText();
            case 'v' -> wholeList(value, false).listText();
            case 'W' -> wholeList(value, true).text();
            default -> value.text();
        };
        return Arguments.parse(syntax, List.of(letters, text)).options();
    }

    /** Just past the letter that takes a value, or -1 if there is none. */
    private int endOfLetters(String word) {
        for (int i = 1; i < word.length(); i++) {
            Optional<Syntax.Option> option = syntax.option(word.substring(i, i + 1));
            if (option.isEmpty() || option.get().takesValue()) {
                return option.isEmpty() ? -1 : i + 1;
            }
        }
        return -1;
    }

    private Word wholeList(Word first, boolean mendsValues) {
        List<Word> parts = new ArrayList<>(List.of(first));
        while (!rest.isEmpty()) {
            String last = parts.get(parts.size() - 1).text();
            Word next = rest.removeFirst();
            if (!(continuesList(last, next.text()) || (mendsValues && continuesValue(last, next.text())))) {
                rest.addFirst(next);
                break;
            }
            parts.add(next);
        }
        return Word.joined(parts);
    }

    private boolean continuesList(String last, String next) {
        boolean nextIsItem = NAMES_A_VALUE.matcher(next).matches()
                || (!rest.isEmpty() && rest.getFirst().text().startsWith("="))
                || source.kind() != Source.Kind.COMMAND_LINE;
        return next.startsWith(",") || (last.endsWith(",") && nextIsItem && !startsOption(next));
    }

    private boolean continuesValue(String last, String next) {
        if (startsOption(next)) {
            return false;
        }
        // On a command line, the word after "walltime=" may as well be the script or a job.
        boolean noOperands = source.kind() != Source.Kind.COMMAND_LINE;
        boolean open = Stream.of("=", ":", "+", "||", "(", "<", ">").anyMatch(last::endsWith);
        return Stream.of("=", ":", "+", "||", ")", "<", ">", "!=").anyMatch(next::startsWith)
                || (open && (noOperands || last.length() == 1 || isClearlyValue(next)));
    }

    private static boolean isClearlyValue(String word) {
        return word.contains("=") || word.matches("\\d+(:\\d+){1,3}|(?i)\\d+[kmgt]b");
    }

    private static boolean startsOption(String word) {
        return word.startsWith("-") || LONG_DASH.matcher(word).lookingAt();
    }
}
