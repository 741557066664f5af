package org.millrace.schemas.scheduler;

import java.util.Comparator;
import org.millrace.model.job.JobId;

/** One request of a waiting job, at its place in its queue. */
public record Turn(String queue, long rank, JobId job, int request) implements Comparable<Turn> {
    /** First come, first served, and a job's requests as they were written. */
    public static final Comparator<Turn> BY_RANK =
            Comparator.comparingLong(Turn::rank).thenComparing(Turn::job).thenComparingInt(Turn::request);

    @Override
    public int compareTo(Turn other) {
        int byQueue = queue.compareTo(other.queue);
        return byQueue != 0 ? byQueue : BY_RANK.compare(this, other);
    }
}
