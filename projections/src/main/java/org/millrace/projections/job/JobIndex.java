package org.millrace.projections.job;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.millrace.model.job.JobId;
import org.millrace.projections.SortedEntries;
import org.millrace.schemas.job.Job;
import org.pcollections.TreePMap;

/** Every job and array at one moment. A change makes a new index that shares nearly all of the old one. */
public final class JobIndex {
    public static final JobIndex EMPTY =
            new JobIndex(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    /** Two jobs have one rank for the moment that a swap takes to reach both their shards. */
    private record Position(long rank, long number) implements Comparable<Position> {
        static Position of(JobEntry entry) {
            return new Position(entry.job().spec().rank(), entry.job().id().number());
        }

        @Override
        public int compareTo(Position other) {
            return rank == other.rank ? Long.compare(number, other.number) : Long.compare(rank, other.rank);
        }
    }

    private final TreePMap<Long, JobEntry> byNumber;
    private final TreePMap<Position, JobEntry> all;
    private final TreePMap<Position, JobEntry> unfinished;
    private final TreePMap<Long, JobEntry> unfinishedByNumber;

    private JobIndex(
            TreePMap<Long, JobEntry> byNumber,
            TreePMap<Position, JobEntry> all,
            TreePMap<Position, JobEntry> unfinished,
            TreePMap<Long, JobEntry> unfinishedByNumber) {
        this.byNumber = byNumber;
        this.all = all;
        this.unfinished = unfinished;
        this.unfinishedByNumber = unfinishedByNumber;
    }

    /** Much quicker than adding them one by one. */
    static JobIndex of(Map<Long, JobEntry> entries) {
        List<Map.Entry<Long, JobEntry>> byNumber = new ArrayList<>(entries.entrySet());
        List<Map.Entry<Position, JobEntry>> inOrder = new ArrayList<>(entries.size());
        entries.values().forEach(entry -> inOrder.add(Map.entry(Position.of(entry), entry)));
        return new JobIndex(
                SortedEntries.toTree(byNumber),
                SortedEntries.toTree(inOrder),
                unfinishedOf(inOrder),
                unfinishedOf(byNumber));
    }

    private static <K extends Comparable<K>> TreePMap<K, JobEntry> unfinishedOf(List<Map.Entry<K, JobEntry>> entries) {
        List<Map.Entry<K, JobEntry>> unfinished = new ArrayList<>(entries);
        unfinished.removeIf(entry -> entry.getValue().isFinished());
        return SortedEntries.toTree(unfinished);
    }

    /** Every unfinished job and array, and those of their subjobs that have started. */
    public void forEachUnfinished(Consumer<Job> action) {
        for (JobEntry entry : unfinishedByNumber.values()) {
            action.accept(entry.job());
            entry.subjobs()
                    .started()
                    .values()
                    .forEach(row -> action.accept(entry.job().subjob(row)));
        }
    }

    /** Whether there is a job with a number from the first up to, but not including, the second. */
    boolean hasAny(long from, long to) {
        Long next = byNumber.ceilingKey(from);
        return next != null && next < to;
    }

    public Optional<JobEntry> entry(long number) {
        return Optional.ofNullable(byNumber.get(number));
    }

    public Optional<Job> find(JobId id) {
        return entry(id.number()).flatMap(entry -> entry.find(id));
    }

    Iterator<JobEntry> inOrder(boolean withHistory) {
        return (withHistory ? all : unfinished).values().iterator();
    }

    /** By number, starting at this one. */
    Iterator<JobEntry> from(long number, boolean withHistory, boolean reversed) {
        TreePMap<Long, JobEntry> entries = withHistory ? byNumber : unfinishedByNumber;
        return (reversed ? entries.descendingMap() : entries)
                .tailMap(number, true)
                .values()
                .iterator();
    }

    JobIndex with(JobEntry entry) {
        Position position = Position.of(entry);
        JobEntry old = byNumber.get(position.number());
        JobIndex rest = old == null || Position.of(old).equals(position) ? this : without(position.number());
        return new JobIndex(
                rest.byNumber.plus(position.number(), entry),
                rest.all.plus(position, entry),
                entry.isFinished() ? rest.unfinished.minus(position) : rest.unfinished.plus(position, entry),
                entry.isFinished()
                        ? rest.unfinishedByNumber.minus(position.number())
                        : rest.unfinishedByNumber.plus(position.number(), entry));
    }

    JobIndex without(long number) {
        return entry(number)
                .map(Position::of)
                .map(position -> new JobIndex(
                        byNumber.minus(number),
                        all.minus(position),
                        unfinished.minus(position),
                        unfinishedByNumber.minus(number)))
                .orElse(this);
    }
}
