package org.millrace.schemas.scheduler;

import java.util.Comparator;
import org.millrace.model.job.JobId;

/** One request of a waiting job, at its place in its queue. */
public record Turn(String queue, long rank, JobId job, int request) implements Comparable<Turn> {
    /** First come, first served, and a job's requests as they were written. */
    public static final Comparator<Turn> BY_RANK = Turn::compareByRank;

    @Override
    public int compareTo(Turn other) {
        int byQueue = queue.compareTo(other.queue);
        return byQueue != 0 ? byQueue : compareByRank(other);
    }

    /** Written out, since a chain of comparators slows the indexing of a long queue. */
    private int compareByRank(Turn other) {
        if (rank != other.rank) {
            return Long.compare(rank, other.rank);
        }
        int byJob = job.compareTo(other.job);
        return byJob != 0 ? byJob : Integer.compare(request, other.request);
    }
}
