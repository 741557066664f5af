package org.millrace.schemas.snapshot;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.IndexSet;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** What a snapshot holds beside the shards' rows: all that the projections remember and the shards have forgotten. */
public sealed interface SnapshotItem {
    /** The envelope in which an item is stored. */
    record Stored(SnapshotItem item) {}

    /** Needed to answer a query. An array comes before its subjobs. */
    sealed interface History extends SnapshotItem {
        String SECTION = "history";
    }

    /** Sums and notes that only a view of the present needs. */
    sealed interface Ledger extends SnapshotItem {
        String SECTION = "ledgers";
    }

    /** A job, array or subjob. */
    record FinishedJob(Job job) implements History {}

    record StartedSubjob(JobRow.Subjob subjob) implements History {}

    /** Some of an array's subjobs in state Q. */
    record WaitingSubjobs(long array, List<IndexSet.Range> ranges) implements History {}

    /** A stretch that was deleted before it started. */
    record DeletedSubjobs(int first, JobEvent.SubjobsDeleted event, Instant at) implements History {}

    /** The resources that have been assigned in a queue, which it goes on showing at zero. */
    record QueueUse(String queue, List<String> resources) implements History {}

    record VnodeUse(
            String vnode, List<String> resources, @Nullable Instant lastUsed) implements History {}

    /** What the runs of one account that ended in one second have used. */
    record RunsUsed(
            long second,
            Identity owner,
            String group,
            String project,
            String queue,
            long runs,
            long wallMillis,
            long cpuMillis,
            long coreMillis,
            long gpuMillis)
            implements Ledger {}

    /**
     * Who owned a stretch of job numbers.
     *
     * @param places for each number from {@code first}, its owner's place in {@code owners}, or -1
     * @param lastSeen when one of these jobs last came or went
     */
    record JobsOwned(long first, List<Identity> owners, List<Integer> places, Instant lastSeen) implements Ledger {}

    /** A run that has released nodes, with the job as it was before. */
    record ShrunkRun(Job whole, Instant since) implements Ledger {}

    /**
     * How a partition's load changed in one step of time, by the names of its measures.
     *
     * @param number counts steps of this length since 1970
     * @param area the sum of each change times the milliseconds from it to the step's end
     */
    record LoadStep(
            String partition, long lengthMillis, long number, SortedMap<String, Long> net, SortedMap<String, Long> area)
            implements Ledger {}

    /** An answer that a retry may still ask for. */
    record RecentAnswer(
            String user,
            String requestId,
            Instant at,
            Answer answer,
            @Nullable String digest) implements SnapshotItem {
        public static final String SECTION = "answers";
    }
}
