package org.millrace.projections.usage;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Asks what the runs that ended in a range of time have used.
 *
 * @param to the first moment that is left out
 * @param by what the totals are kept apart by
 * @param only for some dimensions, the one value that counts
 */
public record UsageQuery(Instant from, Instant to, List<Dimension> by, Map<Dimension, String> only) {

    public enum Dimension {
        USER,
        GROUP,
        PROJECT,
        QUEUE
    }

    /** @param keys a value for each dimension of {@code by} */
    public record Line(List<String> keys, UsageTotals totals) {}
}
