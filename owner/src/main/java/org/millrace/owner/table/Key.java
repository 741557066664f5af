package org.millrace.owner.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** A row's place in a table: text and numbers, ordered part by part. A shorter key is a prefix of longer ones. */
public final class Key {
    /** The prefix of every key. */
    public static final Key ALL = new Key("");

    private final String text;

    private Key(String text) {
        this.text = text;
    }

    public static Key of(String part) {
        return ALL.and(part);
    }

    public static Key of(long part) {
        return ALL.and(part);
    }

    public Key and(String part) {
        return new Key(text + (isPlain(part) ? part : URLEncoder.encode(part, UTF_8)) + "/");
    }

    /** Most parts need no escaping, and finding that out is much cheaper than the encoder. */
    private static boolean isPlain(String part) {
        for (int i = 0; i < part.length(); i++) {
            char c = part.charAt(i);
            if (c > 'z' || !(Character.isLetterOrDigit(c) || c == '-' || c == '.' || c == '_')) {
                return false;
            }
        }
        return true;
    }

    /** Adds a number that is not negative. A letter for its length comes first, so that 9 sorts before 10. */
    public Key and(long part) {
        String digits = Long.toString(part);
        return new Key(text + (char) ('a' + digits.length()) + digits + "/");
    }

    @Override
    public String toString() {
        return text;
    }
}
