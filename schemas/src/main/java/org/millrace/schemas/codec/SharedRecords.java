package org.millrace.schemas.codec;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives one copy of equal records that were read lately, which saves memory and speeds a search through many jobs. */
final class SharedRecords {
    private static final int MOST_KEPT = 1_000;
    private static final Map<Object, Object> RECENT = new ConcurrentHashMap<>();

    private SharedRecords() {}

    static Object of(Object fresh) {
        if (RECENT.size() > MOST_KEPT) {
            RECENT.clear();
        }
        Object earlier = RECENT.putIfAbsent(fresh, fresh);
        return earlier == null ? fresh : earlier;
    }
}
