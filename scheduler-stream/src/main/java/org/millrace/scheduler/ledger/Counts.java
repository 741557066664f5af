package org.millrace.scheduler.ledger;

import java.util.Map;

/** Sums by key that hold no zeros, so that equal loads have equal maps. */
final class Counts {
    private Counts() {}

    static <K> void add(Map<K, Long> sums, K key, long more) {
        if (more != 0) {
            sums.merge(key, more, (was, added) -> was + added == 0 ? null : was + added);
        }
    }
}
