package org.millrace.tools.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;

/** The jobs that something has happened to, at a bit each, so that a long bench does not fill the heap. */
final class Milestone {
    /** Stands for the array of the jobs that are in none. */
    private static final long SINGLE = -1;

    private final String name;
    private final Map<Long, BitSet> byArray = new HashMap<>();
    private long count;
    private Instant last = Instant.EPOCH;
    private @Nullable JobId repeated;

    Milestone(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    void reached(JobId job, Instant at) {
        Integer index = job.index();
        BitSet jobs = byArray.computeIfAbsent(index == null ? SINGLE : job.number(), array -> new BitSet());
        int bit = index == null ? Math.toIntExact(job.number()) : index;
        if (jobs.get(bit)) {
            repeated = job;
        } else {
            jobs.set(bit);
            count++;
            last = at;
        }
    }

    long count() {
        return count;
    }

    double perSecondSince(Instant start) {
        return count == 0 ? 0 : count * 1e9 / Duration.between(start, last).toNanos();
    }

    /** What keeps this from having happened exactly once to each of the expected jobs, and to no other. */
    List<String> faultsAgainst(Milestone expected) {
        return Stream.of(
                        Optional.ofNullable(repeated).map(job -> "job " + job + " was " + name + " twice"),
                        expected.oneMissingFrom(this)
                                .map(job -> "job " + job + " was " + expected.name + " but not " + name),
                        oneMissingFrom(expected)
                                .map(job -> "job " + job + " was " + name + " but not " + expected.name))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<JobId> oneMissingFrom(Milestone other) {
        for (Map.Entry<Long, BitSet> array : byArray.entrySet()) {
            BitSet missing = (BitSet) array.getValue().clone();
            missing.andNot(other.byArray.getOrDefault(array.getKey(), new BitSet()));
            int bit = missing.nextSetBit(0);
            if (bit >= 0) {
                return Optional.of(
                        array.getKey() == SINGLE
                                ? JobId.of(bit)
                                : JobId.ofArray(array.getKey()).subjob(bit));
            }
        }
        return Optional.empty();
    }
}
