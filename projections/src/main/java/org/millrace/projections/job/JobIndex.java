package org.millrace.projections.job;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/** Every job and array at one moment. A change makes a new index that shares nearly all of the old one. */
public final class JobIndex {
    public static final JobIndex EMPTY =
            new JobIndex(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePSet.empty());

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
    private final TreePSet<Long> unfinishedNumbers;

    private JobIndex(
            TreePMap<Long, JobEntry> byNumber,
            TreePMap<Position, JobEntry> all,
            TreePMap<Position, JobEntry> unfinished,
            TreePSet<Long> unfinishedNumbers) {
        this.byNumber = byNumber;
        this.all = all;
        this.unfinished = unfinished;
        this.unfinishedNumbers = unfinishedNumbers;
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
        if (withHistory) {
            return (reversed ? byNumber.descendingMap() : byNumber)
                    .tailMap(number, true)
                    .values()
                    .iterator();
        }
        Iterator<Long> numbers = (reversed ? unfinishedNumbers.descendingSet() : unfinishedNumbers)
                .tailSet(number, true)
                .iterator();
        return Walk.through(
                numbers,
                found -> Collections.singleton(requireNonNull(byNumber.get(found)))
                        .iterator());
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
                        ? rest.unfinishedNumbers.minus(position.number())
                        : rest.unfinishedNumbers.plus(position.number()));
    }

    JobIndex without(long number) {
        return entry(number)
                .map(Position::of)
                .map(position -> new JobIndex(
                        byNumber.minus(number),
                        all.minus(position),
                        unfinished.minus(position),
                        unfinishedNumbers.minus(number)))
                .orElse(this);
    }
}
