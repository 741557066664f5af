package org.millrace.projections.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.Size;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.run.Usage;

/** A run's usage in PBS's names and units. */
public final class ResourcesUsed {
    private ResourcesUsed() {}

    public static SortedMap<String, String> of(Usage usage) {
        SortedMap<String, String> used = new TreeMap<>();
        long percent = usage.wallMillis() <= 0 ? 0 : usage.cpuMillis() * 100 / usage.wallMillis();
        used.put("cpupercent", Long.toString(percent));
        used.put("cput", Durations.format(usage.cpuMillis() / 1000));
        used.put("mem", Size.inKilobytes(usage.memoryBytes()).toString());
        used.put("vmem", Size.inKilobytes(usage.virtualMemoryBytes()).toString());
        used.put("walltime", Durations.format(usage.wallMillis() / 1000));
        return used;
    }

    public static SortedMap<String, String> of(Job job, Usage usage) {
        SortedMap<String, String> used = of(usage);
        used.put("ncpus", cpus(job));
        return used;
    }

    /** What can be said of a stretch of a run that nobody has measured. */
    public static SortedMap<String, String> unmeasured(Job job, Instant from, Instant to) {
        long seconds = Math.max(0, Duration.between(from, to).toSeconds());
        return new TreeMap<>(Map.of("ncpus", cpus(job), "walltime", Durations.format(seconds)));
    }

    private static String cpus(Job job) {
        return job.request().resources().getOrDefault("ncpus", "0");
    }
}
