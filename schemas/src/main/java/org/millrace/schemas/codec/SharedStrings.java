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

    static String of(byte[] bytes, int from, int to) {
        if (to - from > LONGEST_BYTES) {
            return new String(bytes, from, to - from, UTF_8);
        }
        int hash = 0;
        for (int i = from; i < to; i++) {
            hash = 31 * hash + bytes[i];
        }
        int slot = hash & (SLOTS - 1);
        Entry entry = RECENT[slot];
        if (entry == null || !Arrays.equals(entry.bytes(), 0, entry.bytes().length, bytes, from, to)) {
            entry = new Entry(Arrays.copyOfRange(bytes, from, to), new String(bytes, from, to - from, UTF_8));
            RECENT[slot] = entry;
        }
        return entry.text();
    }
}
