package org.millrace.tools.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.millrace.model.job.JobId;

/** The time from each stage to the next. A job's stages may be noted in any order, and are forgotten once all are in. */
final class StageTimes {
    private final List<Stage> stages;
    private final Map<JobId, Map<Stage, Instant>> underWay = new HashMap<>();
    private final List<Histogram> steps;
    private final Histogram whole = Latency.newHistogram();

    StageTimes(List<Stage> stages) {
        this.stages = stages;
        steps = Stream.generate(Latency::newHistogram).limit(stages.size() - 1L).toList();
    }

    void note(JobId job, Stage stage, Instant at) {
        if (job.isArrayParent() || !stages.contains(stage)) {
            return;
        }
        Map<Stage, Instant> noted = underWay.computeIfAbsent(job, first -> new EnumMap<>(Stage.class));
        noted.put(stage, at);
        if (noted.size() == stages.size()) {
            underWay.remove(job);
            record(List.copyOf(noted.values()));
        }
    }

    private void record(List<Instant> times) {
        for (int step = 0; step < steps.size(); step++) {
            steps.get(step).recordValue(micros(times.get(step), times.get(step + 1)));
        }
        whole.recordValue(micros(times.get(0), times.get(steps.size())));
    }

    /** Events have whole milliseconds, so a stage may seem to precede the one before it. */
    private static long micros(Instant from, Instant to) {
        return Math.max(0, from.until(to, ChronoUnit.MICROS));
    }

    /** Each step, and then the whole way. */
    Map<String, Latency> latencies() {
        Map<String, Latency> latencies = new LinkedHashMap<>();
        for (int step = 0; step < steps.size(); step++) {
            latencies.put(stages.get(step) + " to " + stages.get(step + 1), Latency.of(steps.get(step)));
        }
        latencies.put(stages.get(0) + " to " + stages.get(steps.size()), Latency.of(whole));
        return latencies;
    }
}
