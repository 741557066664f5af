package org.millrace.projections.series;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.projections.RowChange;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.node.NodeIndex;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.snapshot.SnapshotItem;

/** Each partition's utilisation and queue over time, in bounded memory. One thread writes, and any may read. */
@SuppressWarnings("EnumOrdinal") // The arrays are never stored.
public final class LoadHistory {
    /** @param steps in the order of {@link Resolution} */
    private record Partition(long[] levels, List<Steps> steps) {
        static Partition idle() {
            return new Partition(
                    new long[Measure.COUNT],
                    Stream.of(Resolution.values()).map(Steps::new).toList());
        }
    }

    private final Map<String, Partition> partitions = new HashMap<>();

    /** Counts what there is already, as at a snapshot. */
    public synchronized LoadHistory beginWith(JobIndex jobs, NodeIndex nodes) {
        jobs.forEachUnfinished(job -> Share.of(job).ifPresent(share -> count(share, 1)));
        nodes.all().forEach(entry -> count(Share.of(entry.node()), 1));
        return this;
    }

    /** As they are now. The levels are not among them, since they follow from the jobs and nodes. */
    public synchronized Stream<SnapshotItem.Ledger> items() {
        List<SnapshotItem.Ledger> items = new ArrayList<>();
        partitions.forEach((name, partition) -> partition.steps().forEach(steps -> items.addAll(steps.items(name))));
        return items.stream();
    }

    public synchronized void read(SnapshotItem.LoadStep step) {
        named(step.partition()).steps().forEach(steps -> steps.read(step));
    }

    public void jobChanged(Optional<Job> before, Optional<Job> after, Instant at) {
        replace(before.flatMap(Share::of), after.flatMap(Share::of), at);
    }

    /** Takes any write to a node shard's store. */
    public void nodeWritten(RowChange write, Instant at) {
        replace(
                write.before() instanceof NodeEntry old ? Optional.of(Share.of(old.node())) : Optional.empty(),
                write.after() instanceof NodeEntry entry ? Optional.of(Share.of(entry.node())) : Optional.empty(),
                at);
    }

    /** The whole steps from the one that holds {@code from} until {@code now}, at the finest resolution that is kept. */
    public synchronized LoadSeries series(List<String> names, Instant from, Instant now) {
        Resolution resolution = Resolution.covering(Duration.between(from, now));
        long end = Math.floorDiv(now.toEpochMilli(), resolution.millis());
        long wanted = end - Math.floorDiv(from.toEpochMilli(), resolution.millis());
        int count = (int) Math.max(0, Math.min(wanted, Resolution.STEPS_KEPT));
        return new LoadSeries(
                Instant.ofEpochMilli((end - count) * resolution.millis()),
                Duration.ofMillis(resolution.millis()),
                names.stream()
                        .map(name -> seriesOf(name, resolution, end - count, count))
                        .toList());
    }

    private LoadSeries.OfPartition seriesOf(String name, Resolution resolution, long firstStep, int count) {
        Partition partition = named(name);
        double[][] all = partition.steps().get(resolution.ordinal()).means(partition.levels(), firstStep, count);
        Map<Measure, Long> levels = new EnumMap<>(Measure.class);
        Map<Measure, double[]> means = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            levels.put(measure, partition.levels()[measure.ordinal()]);
            means.put(measure, all[measure.ordinal()]);
        }
        return new LoadSeries.OfPartition(name, levels, means);
    }

    private synchronized void replace(Optional<Share> before, Optional<Share> after, Instant at) {
        if (before.isPresent()
                && after.isPresent()
                && before.get().partition().equals(after.get().partition())
                && Arrays.equals(before.get().amounts(), after.get().amounts())) {
            return;
        }
        before.ifPresent(share -> add(share, -1, at));
        after.ifPresent(share -> add(share, 1, at));
    }

    private void add(Share share, int sign, Instant at) {
        long[] difference = count(share, sign);
        named(share.partition()).steps().forEach(steps -> steps.add(difference, at.toEpochMilli()));
    }

    /** Returns by how much that changed the levels. */
    private long[] count(Share share, int sign) {
        long[] levels = named(share.partition()).levels();
        long[] difference = new long[Measure.COUNT];
        for (int measure = 0; measure < Measure.COUNT; measure++) {
            difference[measure] = sign * share.amounts()[measure];
            levels[measure] += difference[measure];
        }
        return difference;
    }

    private Partition named(String name) {
        return partitions.computeIfAbsent(name, unseen -> Partition.idle());
    }
}
