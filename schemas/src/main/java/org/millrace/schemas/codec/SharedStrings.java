package org.millrace.schemas.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives one copy of the short strings that recur in every job, such as attribute names, which keeps projections small.
 * Threads may race here: the worst outcome is a second copy.
 */
final class SharedStrings {
    private static final int LONGEST_BYTES = 24;
    private static final int SLOTS = 1 << 12;

    private record Entry(byte[] bytes, String text) {}

    private static final @Nullable Entry[] RECENT = new Entry[SLOTS];

    private SharedStrings() {}

    static String of(byte[] bytes) {
        if (bytes.length > LONGEST_BYTES) {
            return new String(bytes, UTF_8);
        }
        int slot = Arrays.hashCode(bytes) & (SLOTS - 1);
        Entry entry = RECENT[slot];
        if (entry == null || !Arrays.equals(entry.bytes(), bytes)) {
            entry = new Entry(bytes, new String(bytes, UTF_8));
            RECENT[slot] = entry;
        }
        return entry.text();
    }
}
