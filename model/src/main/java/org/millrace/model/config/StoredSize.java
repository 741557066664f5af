package org.millrace.model.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** An upper bound on the bytes that text takes in a record. */
public final class StoredSize {
    /** The length that comes before a string of up to a megabyte. */
    private static final int PREFIX_BYTES = 3;

    private StoredSize() {}

    public static long of(String text) {
        return PREFIX_BYTES + (long) text.getBytes(UTF_8).length;
    }

    public static long of(Map<String, String> attributes) {
        return attributes.entrySet().stream()
                .mapToLong(entry -> of(entry.getKey()) + of(entry.getValue()))
                .sum();
    }
}
