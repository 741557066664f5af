package org.millrace.tools.pbs.submit.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.request.Quoting;
import org.millrace.tools.pbs.UsageException;

/** Splits text into words as a shell would, with no expansion. It also takes the quotes and spaces of pasted text. */
public final class ShellWords {
    private static final String CURLY_DOUBLE = "\u201c\u201d\u201e";
    private static final String CURLY_SINGLE = "\u2018\u2019\u201a";

    private static final Pattern INSIDE_SELECT = Pattern.compile("select=[^,]*[=<>]$");

    private final String text;
    private final List<Word> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private final StringBuilder listWord = new StringBuilder();

    /** What stands outside quotes since the last option, without the blanks that a select may have. */
    private final StringBuilder sinceOption = new StringBuilder();

    private int position;
    private boolean inWord;
    private boolean inValue;
    private boolean unclosed;

    private ShellWords(String text, boolean comments) {
        this.text = text;
        while (position < text.length() && (!comments || inWord || text.charAt(position) != '#')) {
            read(text.charAt(position++));
        }
        endWord();
    }

    /** @throws UsageException if a quote is left open */
    public static List<Word> split(String text) {
        return new ShellWords(text, true).words();
    }

    /** The arguments for a script, in which {@code #} is text. */
    public static List<String> splitArguments(String text) {
        return new ShellWords(text, false).words().stream().map(Word::text).toList();
    }

    private List<Word> words() {
        if (unclosed) {
            throw new UsageException("unmatched quote", "close the quote, or put a backslash before it");
        }
        return words;
    }

    static boolean hasComment(String text) {
        return new ShellWords(text, true).position < text.length();
    }

    /** No-break and zero-width spaces count, as they come with text from web pages. */
    public static boolean isBlank(int character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\u200b'
                || character == '\ufeff';
    }

    static boolean isCurlyQuote(int character) {
        return CURLY_DOUBLE.indexOf(character) >= 0 || CURLY_SINGLE.indexOf(character) >= 0;
    }

    private void read(char next) {
        if (isBlank(next)) {
            endWord();
            return;
        }
        // In the middle of a word, a curly quote is an apostrophe.
        boolean opensCurly = isCurlyQuote(next) && (word.length() == 0 || endsInOptionOrEquals());
        inWord = true;
        if (next == '\\' && position < text.length()) {
            appendProtected(text.charAt(position++));
        } else if (next == '"' || next == '\'' || opensCurly) {
            readQuotedValue(next);
        } else if ((next == '[' || next == '{') && word.toString().endsWith(JsonSelect.NAME + "=")) {
            readJson(next);
        } else {
            appendPlain(next);
        }
    }

    private void appendPlain(char next) {
        if (next == '-' && word.length() == 0) {
            sinceOption.setLength(0);
        }
        inValue = next == '=' || (inValue && next != ',');
        word.append(next);
        listWord.append(next);
        sinceOption.append(next);
    }

    private boolean endsInOptionOrEquals() {
        return word.charAt(word.length() - 1) == '=' || (word.length() == 2 && word.charAt(0) == '-');
    }

    /** JSON keeps its quotes and blanks, up to its closing bracket. */
    private void readJson(char opening) {
        appendProtected(opening);
        char quote = 0;
        for (int depth = 1; depth > 0 && position < text.length(); ) {
            char next = text.charAt(position++);
            appendProtected(next);
            if (next == '\\' && position < text.length()) {
                appendProtected(text.charAt(position++));
            } else if (quote != 0) {
                quote = next == quote ? 0 : quote;
            } else if (next == '"' || next == '\'') {
                quote = next;
            } else if ("[{]}".indexOf(next) >= 0) {
                depth += next == '[' || next == '{' ? 1 : -1;
            }
        }
    }

    /** The quotes around one value of a chunk are the select's own, and stay where it needs them. */
    private void readQuotedValue(char opening) {
        int start = listWord.length();
        boolean inSelect = INSIDE_SELECT
                .matcher(sinceOption)
                .region(Math.max(0, sinceOption.lastIndexOf("select=")), sinceOption.length())
                .lookingAt();
        readQuoted(opening);
        if (inSelect && listWord.length() > start) {
            listWord.replace(start, listWord.length(), Quoting.quote(listWord.substring(start)));
        }
    }

    private void readQuoted(char opening) {
        String closers = closers(opening);
        while (position < text.length()) {
            char next = text.charAt(position++);
            if (closers.indexOf(next) >= 0) {
                return;
            }
            boolean escapes = next == '\\'
                    && closers.indexOf('"') >= 0
                    && position < text.length()
                    && "\"\\$`".indexOf(text.charAt(position)) >= 0;
            appendProtected(escapes ? text.charAt(position++) : next);
        }
        unclosed = true;
    }

    private static String closers(char opening) {
        if (CURLY_DOUBLE.indexOf(opening) >= 0) {
            return CURLY_DOUBLE + '"';
        }
        return CURLY_SINGLE.indexOf(opening) >= 0 ? CURLY_SINGLE + '\'' : String.valueOf(opening);
    }

    private void appendProtected(char next) {
        word.append(next);
        listWord.append(next == ',' && inValue ? "\\," : String.valueOf(next));
    }

    private void endWord() {
        if (inWord) {
            words.add(new Word(word.toString(), listWord.toString()));
        }
        word.setLength(0);
        listWord.setLength(0);
        inWord = false;
        inValue = false;
    }
}
