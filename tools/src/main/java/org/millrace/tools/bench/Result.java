package org.millrace.tools.bench;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What one workload came to.
 *
 * @param faults none if every job that was submitted reached each milestone once
 */
record Result(
        String workload,
        Map<String, Count> counts,
        Map<String, Latency> latencies,
        Map<String, Double> cpuMicrosPerJob,
        List<String> faults) {

    /** @param perSecond from the first submission until the last of these jobs was counted */
    record Count(long jobs, double perSecond) {}

    Result with(String name, Latency latency) {
        Map<String, Latency> more = new LinkedHashMap<>(latencies);
        more.put(name, latency);
        return new Result(workload, counts, more, cpuMicrosPerJob, faults);
    }

    void print(PrintWriter out) {
        line(out, "%n%-24s %9s %9s", "== " + workload, "jobs", "a second");
        counts.forEach((name, count) -> line(out, "%-24s %9d %9.0f", name, count.jobs(), count.perSecond()));
        line(out, "%n%-24s %9s %9s %9s %9s", "Milliseconds", "p50", "p90", "p99", "max");
        latencies.forEach((name, time) -> line(
                out,
                "%-24s %9.1f %9.1f %9.1f %9.1f",
                name,
                time.p50Millis(),
                time.p90Millis(),
                time.p99Millis(),
                time.maxMillis()));
        line(out, "%n%-24s %9s", "Processor time", "µs a job");
        cpuMicrosPerJob.forEach((part, micros) -> line(out, "%-24s %9.0f", part, micros));
        out.println();
        faults.forEach(fault -> out.println("FAULT: " + fault));
        if (faults.isEmpty()) {
            out.println(counts.containsKey("finished") ? "Every job ran once." : "Every job was stored once.");
        }
    }

    private static void line(PrintWriter out, String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
    }
}
