package org.millrace.projections.accounting;

import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code name=value} fields of an accounting record. Whatever a user wrote stays inside its own field. */
final class Fields {
    /** Readers split a log on these before they look at quotes: lines, then a record's four parts. */
    private static final Pattern SEPARATORS = Pattern.compile("[;\\p{Cc}\\p{Zl}\\p{Zp}]");

    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\\p{Z}\"']");

    private final StringBuilder text = new StringBuilder();

    Fields add(String name, String value) {
        if (isSimple(value)) {
            return append(name, value);
        }
        return NEEDS_QUOTES.matcher(value).find() ? addQuoted(name, value) : append(name, plain(value));
    }

    Fields add(String name, long value) {
        return append(name, Long.toString(value));
    }

    /** PBS writes 0 for a time that has not come. */
    Fields add(String name, @Nullable Instant time) {
        return add(name, time == null ? 0 : time.getEpochSecond());
    }

    /** The format has no escapes, so a value with both kinds of quote has its double ones made single. */
    Fields addQuoted(String name, String value) {
        boolean onlyDouble = value.contains("\"") && !value.contains("'");
        return append(
                name, onlyDouble ? "'" + plain(value) + "'" : '"' + plain(value).replace('"', '\'') + '"');
    }

    Fields addAll(String attribute, Map<String, String> parts) {
        parts.forEach((part, value) -> add(attribute + "." + part, value));
        return this;
    }

    /** Text that can neither end a record nor add a part to it. */
    static String plain(String text) {
        return SEPARATORS.matcher(text).replaceAll("_");
    }

    /** True of nearly every value, and much quicker than the patterns, which matters in a replay. */
    private static boolean isSimple(String value) {
        for (int at = 0; at < value.length(); at++) {
            char letter = value.charAt(at);
            if (letter <= '\'' || letter > '~' || letter == ';') {
                return false;
            }
        }
        return true;
    }

    private Fields append(String name, String value) {
        text.append(text.isEmpty() ? "" : " ").append(name).append('=').append(value);
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
