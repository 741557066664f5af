package org.millrace.scheduler.placement;

import java.util.List;

/**
 * How the vnodes fare against a run of equal chunks. A vnode counts under the first test that it fails.
 *
 * @param room how many of the chunks the vnodes that are left could take now
 */
public record Sieve(int chunks, int vnodes, List<Removal> removals, int left, long room) {
    public enum Test {
        /** The vnode is tied to another queue, or the job's queue has vnodes of its own. */
        QUEUE,
        PROPERTY,
        TOO_SMALL,
        DOWN,
        OFFLINE,
        BEING_PROVISIONED,
        MAINTENANCE,
        /** A job has it to itself, or this job wants it so and it is not idle. */
        SHARING,
        IN_USE,
        CANNOT_BE_PROVISIONED
    }

    /** @param term what the chunk asks of the resource, such as {@code gen>=3}; both are empty for a test of state */
    public record Removal(Test test, String resource, String term, int vnodes) {}
}
