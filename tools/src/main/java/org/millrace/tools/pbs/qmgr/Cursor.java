package org.millrace.tools.pbs.qmgr;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A place in qmgr's input, which reads its words and values. It joins continued lines, and undoes what web pages and
 * word processors do to text. Between straight quotes, curly ones and long dashes are taken to be meant.
 */
final class Cursor {
    private static final char END = '\n';
    private static final char UNDECODABLE = '\uFFFD';
    private static final Pattern INVISIBLE = Pattern.compile("[\\uFEFF\\u200B\\u2060\\u00AD]");
    private static final Pattern SPACE = Pattern.compile("\\p{Zs}");

    private final InputLines lines;
    private final StringBuilder text = new StringBuilder();
    private int position;
    private int backslash = -1;
    private int start;
    private int lineNumber;

    Cursor(InputLines lines) {
        this.lines = lines;
    }

    /** Moves past separators, comments and empty lines. False at the end of the input. */
    boolean toNextDirective() {
        while (atEnd()) {
            if (!take(";")) {
                Optional<String> line = lines.next();
                if (line.isEmpty()) {
                    return false;
                }
                text.setLength(0);
                position = 0;
                append(line.get());
            }
        }
        start = position;
        lineNumber = lines.number();
        return true;
    }

    /** Where the current directive begins. */
    int lineNumber() {
        return lineNumber;
    }

    /** The current directive, as far as it has been read. */
    String directive() {
        return text.substring(start, position).strip();
    }

    /** Gives up the rest of the line and of any that continue it: after a mistake, none of it can be trusted. */
    void skipLine() {
        while (raw() != END) {
            position++;
        }
    }

    /** Whether the directive is over. */
    boolean atEnd() {
        skipBlanks();
        return peek() == END || peek() == ';' || peek() == '#';
    }

    /** Moves past these characters if they come next. */
    boolean take(String symbol) {
        skipBlanks();
        boolean found = startsWith(symbol);
        position += found ? symbol.length() : 0;
        return found;
    }

    /** Answers a question about what comes next, without moving. */
    boolean lookAhead(BooleanSupplier question) {
        int here = position;
        boolean answer = question.getAsBoolean();
        position = here;
        return answer;
    }

    /** A name or keyword, which ends before an operator. Empty if none comes next. */
    String word() {
        return quotedOr(() -> bare(() -> peek() == '=' || startsWith("+=") || startsWith("-=")));
    }

    /** A value. Without quotes it ends at a blank or a comma, unless that is inside square brackets. */
    String value() {
        return quotedOr(() -> bare(() -> false));
    }

    private String quotedOr(Supplier<String> bare) {
        if (atEnd()) {
            return "";
        }
        String read = peek() == '"' || peek() == '\'' ? quoted() : bare.get();
        if (read.indexOf(UNDECODABLE) >= 0) {
            throw BadDirective.syntax("this line is not in UTF-8; save the file as UTF-8");
        }
        return read;
    }

    private String bare(BooleanSupplier atStop) {
        StringBuilder read = new StringBuilder();
        boolean bracketed = false;
        for (char next = peek(); next != END && next != ';'; next = peek()) {
            if (!bracketed && (Character.isWhitespace(next) || next == ',' || atStop.getAsBoolean())) {
                break;
            }
            bracketed = next == '[' || (bracketed && next != ']');
            read.append(next);
            position++;
        }
        return read.toString().strip();
    }

    /** A quote that is doubled stands for itself. */
    private String quoted() {
        char quote = peek();
        boolean straight = raw() == quote;
        StringBuilder read = new StringBuilder();
        position++;
        while (true) {
            char next = straight ? raw() : peek();
            if (next == END) {
                throw BadDirective.syntax("the quote " + quote + " is not closed");
            }
            position++;
            if (next == quote && raw() != quote) {
                return read.toString();
            }
            position += next == quote ? 1 : 0;
            read.append(next);
        }
    }

    private boolean startsWith(String symbol) {
        return lookAhead(() -> {
            for (int i = 0; i < symbol.length(); i++, position++) {
                if (peek() != symbol.charAt(i)) {
                    return false;
                }
            }
            return true;
        });
    }

    private void skipBlanks() {
        while (peek() != END && Character.isWhitespace(peek())) {
            position++;
        }
    }

    private char peek() {
        char next = raw();
        return switch (next) {
            case '“', '”', '„', '″' -> '"';
            case '‘', '’', '‚', '′' -> '\'';
            case '‐', '‑', '‒', '–', '—', '−' -> '-';
            default -> next;
        };
    }

    /** The next line is joined on only when a final backslash is reached, so one in a comment continues nothing. */
    private char raw() {
        while (position == backslash) {
            text.setLength(position);
            append(lines.further().orElse(""));
        }
        return position < text.length() ? text.charAt(position) : END;
    }

    private void append(String line) {
        String plain = SPACE.matcher(INVISIBLE.matcher(line).replaceAll(""))
                .replaceAll(" ")
                .stripTrailing();
        text.append(plain.replace(END, ' '));
        backslash = plain.endsWith("\\") ? text.length() - 1 : -1;
    }
}
