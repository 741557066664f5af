package org.millrace.schemas.codec;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Gives one copy of equal records that were read lately, which saves memory and speeds a search through many jobs. */
final class SharedRecords {
    private static final int SLOTS = 1 << 10;
    private static final AtomicReferenceArray<@Nullable Object> RECENT = new AtomicReferenceArray<>(SLOTS);

    private SharedRecords() {}

    static Object of(Object fresh) {
        int slot = Math.floorMod(fresh.hashCode(), SLOTS);
        Object earlier = RECENT.get(slot);
        if (earlier != null && earlier.equals(fresh)) {
            return earlier;
        }
        RECENT.set(slot, fresh);
        return fresh;
    }
}
