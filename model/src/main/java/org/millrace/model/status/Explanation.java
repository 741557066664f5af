package org.millrace.model.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a job from running, in words and as data. Times are seconds since the epoch.
 *
 * @param job empty for a dry run
 * @param asOf the moment that it describes. For a job that has started, that is shortly before its start
 * @param cause the foremost one
 * @param summary one sentence
 * @param lines the rest, a sentence each
 * @param rank null unless the job waits in a scheduler's order
 * @param start null if none can be foreseen
 * @param alternatives one for each of the job's requests, unless no scheduler has to place it
 */
public record Explanation(
        String job,
        long asOf,
        Cause cause,
        String summary,
        List<String> lines,
        @Nullable Rank rank,
        @Nullable Start start,
        List<Alternative> alternatives) {

    public enum Cause {
        NOTHING,
        HOLD,
        DEPENDENCY,
        EXECUTION_TIME,
        ROUTING,
        HOOK,
        /** Scheduling is off, no sched serves the partition, or the queue is not started. */
        STOPPED,
        LIMIT,
        /** A time window, dedicated time, an {@code alt_wait} or a reservation has not opened. */
        WINDOW,
        RESOURCES,
        /** It fits, but the room is kept for a reservation or for a job that goes first. */
        ORDER,
        PROVISIONING,
        SUSPENSION,
        /** It would not start even on an idle cluster. */
        NEVER
    }

    /** @param place from 1, among the jobs and arrays that wait for the partition's scheduler */
    public record Rank(String partition, int place, int of) {}

    /**
     * @param alternative from 1
     * @param vnodes as {@code exec_vnode}; empty for a rough estimate
     */
    public record Start(Basis basis, long at, int alternative, String vnodes) {}

    /** How a start was arrived at. All take jobs to run for their whole walltime. */
    public enum Basis {
        NOW,
        /** The scheduler keeps this time free for it, as a top job. */
        PROMISED,
        /** Every job ahead of it was given a place first. */
        PLANNED,
        /** The work ahead of it was divided by the partition's CPUs. */
        ROUGH
    }

    /**
     * @param number from 1
     * @param obstacles none if it could start now
     */
    public record Alternative(int number, String request, Cause cause, List<String> obstacles, List<Chunks> chunks) {}

    /**
     * How the partition's vnodes fare against a run of equal chunks.
     *
     * @param removed in the order that the tests were made. A vnode counts under the first that it fails
     * @param room how many such chunks the vnodes that are left could take now
     */
    public record Chunks(int count, int vnodes, List<Removal> removed, int left, long room) {}

    public record Removal(String constraint, int vnodes) {}
}
