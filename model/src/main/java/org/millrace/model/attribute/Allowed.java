package org.millrace.model.attribute;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.millrace.model.resource.ValueType;

/**
 * The values that an attribute takes, beyond what its type demands.
 *
 * @param description empty if the type says it all
 * @param longest in characters
 * @param check gives the form that is stored, or nothing for a value that is refused
 */
public record Allowed(String description, int longest, Function<String, Optional<String>> check) {
    /** Characters in an ordinary value. */
    public static final int USUAL_LENGTH = 4096;

    static final Allowed ANY = new Allowed("", USUAL_LENGTH, Optional::of);
    static final Allowed COUNT = between(0, Integer.MAX_VALUE).describedAs("a whole number, 0 or more");
    static final Allowed PRIORITY = between(-1024, 1023);

    private static final int LIST_LENGTH = 64 << 10;
    private static final int QUOTED_LENGTH = 60;

    static Allowed between(long least, long most) {
        return where("a whole number from " + least + " to " + most, text -> {
            long number = Long.parseLong(text);
            return number >= least && number <= most;
        });
    }

    /** One of these words, in any case. */
    static Allowed oneOf(String... words) {
        return new Allowed(
                alternatives(words),
                USUAL_LENGTH,
                text -> Arrays.stream(words)
                        .filter(text.strip()::equalsIgnoreCase)
                        .findFirst());
    }

    /** One of these words, or its beginning. */
    static Allowed abbreviating(String... words) {
        return new Allowed(
                alternatives(words),
                USUAL_LENGTH,
                text -> Arrays.stream(words)
                        .filter(word -> !text.isEmpty() && word.regionMatches(true, 0, text, 0, text.length()))
                        .findFirst());
    }

    static Allowed matching(String description, String regex) {
        return where(description, Pattern.compile(regex).asMatchPredicate());
    }

    /** A list, stored without repeats, whose every item has this form. */
    static Allowed listOf(String description, String itemRegex) {
        Predicate<String> item = Pattern.compile(itemRegex).asMatchPredicate();
        return new Allowed(
                description,
                LIST_LENGTH,
                text -> Optional.of(ValueType.items(text))
                        .filter(items -> items.stream().allMatch(item))
                        .map(items -> String.join(",", new LinkedHashSet<>(items))));
    }

    /** Bytes in base64, at most this many once decoded. */
    static Allowed base64(int kilobytes) {
        Predicate<String> alphabet = Pattern.compile("[A-Za-z0-9+/]*+={0,2}").asMatchPredicate();
        int encodedLength = ((kilobytes << 10) + 2) / 3 * 4;
        return where("up to " + kilobytes + " KB in base64", text -> text.length() % 4 == 0 && alphabet.test(text))
                .upTo(encodedLength);
    }

    static Allowed where(String description, Predicate<String> test) {
        return new Allowed(description, USUAL_LENGTH, text -> Optional.of(text).filter(test));
    }

    Allowed describedAs(String words) {
        return new Allowed(words, longest, check);
    }

    Allowed upTo(int characters) {
        return new Allowed(description, characters, check);
    }

    /** What values of a type look like, in words. */
    public static String describe(ValueType type) {
        return switch (type) {
            case LONG -> "a whole number";
            case FLOAT -> "a number";
            case SIZE -> "a size such as 4gb";
            case DURATION -> "seconds or HH:MM:SS";
            case BOOLEAN -> "True or False";
            case STRING -> "one line of text";
            case STRING_ARRAY -> "a list with commas";
            case TIMESTAMP -> "seconds since 1970";
        };
    }

    /** Listings and the accounting log are read line by line, so no stored value may break a line. */
    public static boolean isOneLine(String text) {
        return text.chars().noneMatch(character -> character != '\t' && Character.isISOControl(character));
    }

    /** Refused text as an error message shows it: short, and on one line. */
    public static String quoted(String text) {
        String shown = text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text;
        return '"' + shown.replaceAll("\\p{Cc}", "?") + '"';
    }

    private static String alternatives(String... words) {
        int last = words.length - 1;
        return last == 0 ? words[0] : String.join(", ", List.of(words).subList(0, last)) + " or " + words[last];
    }
}
