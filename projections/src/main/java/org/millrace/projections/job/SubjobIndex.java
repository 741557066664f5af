package org.millrace.projections.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import org.millrace.model.job.IndexSet;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.pcollections.TreePMap;

/**
 * The subjobs of one array. Those that have never started take no room of their own.
 *
 * @param waiting those in state Q
 * @param started those that have started at least once and have not finished
 * @param deleted by first index, the stretches that were deleted before they started
 */
record SubjobIndex(
        IndexRanges submitted,
        IndexRanges waiting,
        TreePMap<Integer, JobRow.Subjob> started,
        TreePMap<Integer, Job> finished,
        TreePMap<Integer, Deleted> deleted) {
    static final SubjobIndex NONE = of(new IndexSet(List.of()));

    record Deleted(JobEvent.SubjobsDeleted event, Instant at) {}

    static SubjobIndex of(IndexSet indices) {
        IndexRanges all = IndexRanges.of(indices);
        return new SubjobIndex(all, all, TreePMap.empty(), TreePMap.empty(), TreePMap.empty());
    }

    boolean contains(int index) {
        return submitted.contains(index);
    }

    /** The index must be one that was submitted. */
    Job get(Job array, int index) {
        Job done = finished.get(index);
        if (done != null) {
            return done;
        }
        JobRow.Subjob row = started.get(index);
        Job subjob = row == null ? array.subjob(index) : array.subjob(row);
        if (row == null && !waiting.contains(index)) {
            Deleted stretch = requireNonNull(deleted.floorEntry(index)).getValue();
            return subjob.deletedBy(stretch.event(), stretch.at());
        }
        JobEnd end = array.progress().end();
        return end == null
                ? subjob
                : subjob.with(subjob.progress().ended(JobEnd.unreported(end.cause(), null, end.at(), end.note())));
    }

    SubjobIndex with(JobRow.Subjob row) {
        int index = requireNonNull(row.id().index());
        IndexRanges stillWaiting = row.progress().run() == null ? waiting.plus(index) : waiting.minus(index, index);
        return new SubjobIndex(submitted, stillWaiting, started.plus(index, row), finished, deleted);
    }

    SubjobIndex withFinished(Job subjob) {
        Integer index = requireNonNull(subjob.id().index());
        return new SubjobIndex(
                submitted, waiting.minus(index, index), started.minus(index), finished.plus(index, subjob), deleted);
    }

    SubjobIndex withWaiting(IndexRanges exactly) {
        return new SubjobIndex(submitted, exactly, started, finished, deleted);
    }

    SubjobIndex withStretch(int first, Deleted how) {
        return new SubjobIndex(submitted, waiting, started, finished, deleted.plus(first, how));
    }

    /** @param indices exactly the subjobs that the event deleted */
    SubjobIndex withDeleted(IndexSet indices, Deleted how) {
        IndexRanges stillWaiting = waiting;
        TreePMap<Integer, Deleted> stretches = deleted;
        for (IndexSet.Range range : indices.ranges()) {
            stillWaiting = stillWaiting.minus(range.first(), range.last());
            stretches = stretches.plus(range.first(), how);
        }
        return new SubjobIndex(submitted, stillWaiting, started, finished, stretches);
    }
}
