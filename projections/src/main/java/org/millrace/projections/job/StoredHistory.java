package org.millrace.projections.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.millrace.model.job.IndexSet;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Terms;
import org.millrace.schemas.snapshot.SnapshotItem;

/** Writes what the index of jobs holds beyond the shards' rows, and makes the index again from both. */
public final class StoredHistory {
    private static final int RANGES_IN_AN_ITEM = 10_000;

    private final Map<Long, JobEntry> entries = new HashMap<>();
    private final List<JobRow.Linked> links = new ArrayList<>();

    public static void write(JobIndex jobs, Consumer<SnapshotItem.History> writer) {
        jobs.from(0, true, false).forEachRemaining(entry -> {
            if (entry.isFinished()) {
                writer.accept(new SnapshotItem.FinishedJob(entry.job()));
            }
            if (entry.job().subjobs() != null) {
                write(entry.job().id().number(), entry.subjobs(), writer);
            }
        });
    }

    private static void write(long array, SubjobIndex subjobs, Consumer<SnapshotItem.History> writer) {
        Iterator<IndexSet.Range> waiting = subjobs.waiting().byFirst().values().iterator();
        while (waiting.hasNext()) {
            writer.accept(new SnapshotItem.WaitingSubjobs(array, Walk.next(waiting, RANGES_IN_AN_ITEM)));
        }
        subjobs.started().values().forEach(row -> writer.accept(new SnapshotItem.StartedSubjob(row)));
        subjobs.finished().values().forEach(subjob -> writer.accept(new SnapshotItem.FinishedJob(subjob)));
        subjobs.deleted()
                .forEach((first, how) -> writer.accept(new SnapshotItem.DeletedSubjobs(first, how.event(), how.at())));
    }

    /** Takes any row of a job shard. */
    public void read(Row row) {
        if (row instanceof Job job) {
            add(job);
        } else if (row instanceof JobRow.Linked link) {
            links.add(link);
        }
    }

    public void read(SnapshotItem.History item) {
        if (item instanceof SnapshotItem.FinishedJob finished) {
            addFinished(finished.job());
        } else if (item instanceof SnapshotItem.WaitingSubjobs waiting) {
            change(
                    waiting.array(),
                    subjobs -> subjobs.withWaiting(subjobs.waiting().plusAll(waiting.ranges())));
        } else if (item instanceof SnapshotItem.StartedSubjob started) {
            change(
                    started.subjob().id().number(),
                    subjobs -> subjobs.with(started.subjob()).withWaiting(subjobs.waiting()));
        } else if (item instanceof SnapshotItem.DeletedSubjobs deleted) {
            SubjobIndex.Deleted how = new SubjobIndex.Deleted(deleted.event(), deleted.at());
            change(deleted.event().job().number(), subjobs -> subjobs.withStretch(deleted.first(), how));
        }
    }

    public JobIndex toIndex() {
        for (JobRow.Linked row : links) {
            entries.computeIfPresent(
                    row.job().number(),
                    (number, entry) -> entry.withLinks(entry.links().plus(row.link())));
        }
        return JobIndex.of(entries);
    }

    /** An array's waiting subjobs come in items of their own. */
    private void add(Job job) {
        JobEntry entry = JobEntry.of(job);
        entries.put(
                job.id().number(),
                job.subjobs() == null ? entry : entry.with(entry.subjobs().withWaiting(IndexRanges.NONE)));
    }

    private void addFinished(Job job) {
        if (!job.id().isSubjob()) {
            add(job);
            return;
        }
        Job array = requireNonNull(entries.get(job.id().number())).job();
        // An array may have a million subjobs, which must share with it what they did before they were stored.
        Terms terms = job.terms().equals(array.terms()) ? array.terms() : job.terms();
        Job subjob = new Job(
                job.id(),
                array.owner(),
                array.payload(),
                job.version(),
                terms,
                job.times(),
                job.waits(),
                job.progress(),
                null);
        change(job.id().number(), subjobs -> subjobs.withFinished(subjob));
    }

    private void change(long array, UnaryOperator<SubjobIndex> change) {
        JobEntry entry = requireNonNull(entries.get(array));
        entries.put(array, entry.with(change.apply(entry.subjobs())));
    }
}
