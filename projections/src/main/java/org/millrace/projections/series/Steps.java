package org.millrace.projections.series;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.millrace.schemas.snapshot.SnapshotItem.LoadStep;

/**
 * How one partition's measures changed in each of its latest steps of time. Changes add up in any order, which levels
 * would not, and shards are read in any order.
 */
final class Steps {
    /**
     * @param net the level at the step's end less that at its start
     * @param area the sum of each change times the milliseconds from it to the step's end
     */
    private record Change(long[] net, long[] area) {}

    private final long length;

    /** By the number of steps since 1970. One in which nothing changed is left out. */
    private final NavigableMap<Long, Change> changes = new TreeMap<>();

    Steps(Resolution resolution) {
        length = resolution.millis();
    }

    void add(long[] difference, long atMillis) {
        long step = Math.floorDiv(atMillis, length);
        long remaining = (step + 1) * length - atMillis;
        Change change =
                changes.computeIfAbsent(step, unseen -> new Change(new long[Measure.COUNT], new long[Measure.COUNT]));
        for (int measure = 0; measure < Measure.COUNT; measure++) {
            change.net()[measure] += difference[measure];
            change.area()[measure] += difference[measure] * remaining;
        }
        while (changes.firstKey() < changes.lastKey() - Resolution.STEPS_KEPT) {
            changes.pollFirstEntry();
        }
    }

    /** For each measure, its mean in each of these steps. They are worked out backwards from the latest levels. */
    double[][] means(long[] latest, long firstStep, int count) {
        long[] levels = latest.clone();
        for (Map.Entry<Long, Change> later :
                changes.tailMap(firstStep + count, true).entrySet()) {
            undo(later.getValue(), levels);
        }
        double[][] means = new double[Measure.COUNT][count];
        for (int index = count - 1; index >= 0; index--) {
            Change change = changes.get(firstStep + index);
            if (change != null) {
                undo(change, levels);
            }
            for (int measure = 0; measure < Measure.COUNT; measure++) {
                means[measure][index] =
                        levels[measure] + (change == null ? 0 : (double) change.area()[measure] / length);
            }
        }
        return means;
    }

    /** A copy, which later changes leave alone. */
    List<LoadStep> items(String partition) {
        return changes.entrySet().stream()
                .map(step -> new LoadStep(
                        partition,
                        length,
                        step.getKey(),
                        Measure.byName(step.getValue().net()),
                        Measure.byName(step.getValue().area())))
                .toList();
    }

    /** Passes over a step of another length. */
    void read(LoadStep step) {
        if (step.lengthMillis() == length) {
            changes.put(step.number(), new Change(Measure.inOrder(step.net()), Measure.inOrder(step.area())));
        }
    }

    private static void undo(Change change, long[] levels) {
        for (int measure = 0; measure < Measure.COUNT; measure++) {
            levels[measure] -= change.net()[measure];
        }
    }
}
