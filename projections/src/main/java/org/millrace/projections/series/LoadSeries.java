package org.millrace.projections.series;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The load of each partition over a stretch of time.
 *
 * @param start when the first step begins
 */
public record LoadSeries(Instant start, Duration step, List<OfPartition> partitions) {
    /**
     * @param levels the latest
     * @param means for each step in turn
     */
    public record OfPartition(String name, Map<Measure, Long> levels, Map<Measure, double[]> means) {}
}
