package org.millrace.model.request;

import java.util.ArrayList;
import java.util.List;

/** The quotes that protect punctuation inside a resource's value. */
public final class Quoting {
    private static final String PUNCTUATION = "\"':+|(),=<>!";

    private Quoting() {}

    /** The parts between separators that stand outside quotes. The parts keep their quotes. */
    static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (quote != 0) {
                quote = next == quote ? 0 : quote;
            } else if (next == '"' || next == '\'') {
                quote = next;
            } else if (next == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    static boolean isBare(String value) {
        return !value.isEmpty() && value.chars().allMatch(Quoting::isPlain);
    }

    static boolean isPlain(int character) {
        return !Character.isWhitespace(character) && PUNCTUATION.indexOf(character) < 0;
    }

    /** Like {@link #quote}, but refuses a value that no quotes can hold. */
    public static String quoteInChunk(String resource, String value) {
        if (value.contains("'") && value.contains("\"")) {
            throw ResourceValues.illegal(resource, "a value in a chunk cannot hold both kinds of quote");
        }
        return quote(value);
    }

    static boolean isQuoted(String value) {
        return (value.startsWith("\"") || value.startsWith("'"))
                && value.indexOf(value.charAt(0), 1) == value.length() - 1;
    }

    static String unquote(String value) {
        return isQuoted(value) ? value.substring(1, value.length() - 1) : value;
    }

    public static String quote(String value) {
        if (isBare(value)) {
            return value;
        }
        return value.contains("\"") ? "'" + value + "'" : '"' + value + '"';
    }
}
