package org.millrace.schemas.provision;

import java.util.Collections;
import java.util.SortedMap;

/**
 * How a {@code provision} hook ended.
 *
 * @param message why it failed or refused
 * @param report the values that it says the vnode has
 */
public record CallResult(Kind kind, String message, SortedMap<String, String> report) {
    public enum Kind {
        DONE,
        DONE_AFTER_REBOOT,
        FAILED,
        REFUSED
    }

    public static CallResult of(Kind kind, String message) {
        return new CallResult(kind, message, Collections.emptySortedMap());
    }
}
