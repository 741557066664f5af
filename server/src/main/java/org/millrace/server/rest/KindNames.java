package org.millrace.server.rest;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;

/** What a kind of object is called in paths and in schemas. */
final class KindNames {
    private KindNames() {}

    /** {@code queue}. */
    static String noun(ObjectKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** {@code Queue}, {@code TimeWindow}. */
    static String title(ObjectKind kind) {
        return Stream.of(noun(kind).split("_"))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining());
    }

    /** {@code queues}, {@code policies}. */
    static String plural(ObjectKind kind) {
        return noun(kind).replaceFirst("y$", "ie") + "s";
    }

    /** {@code queues/{id}}; there is only one server. */
    static String pathOfOne(ObjectKind kind) {
        return kind == ObjectKind.SERVER ? noun(kind) : plural(kind) + "/{id}";
    }
}
