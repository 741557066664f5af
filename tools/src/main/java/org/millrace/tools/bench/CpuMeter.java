package org.millrace.tools.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shares out this process's processor time among its parts, which it tells by the names of their threads. */
final class CpuMeter {
    private record Part(String name, String threads) {}

    /** A thread belongs to the first that matches. */
    private static final List<Part> PARTS = List.of(
            new Part("Kafka clients", "kafka-(producer|admin|coordinator).*"),
            new Part("admission", "millrace\\.admission.*"),
            new Part("job and node shards", "millrace\\.owners.*"),
            new Part("scheduler", "millrace\\.scheduler.*"),
            new Part("projections", "follow-.*"),
            new Part("gateway and submitter", "main|gateway.*|qtp.*|millrace-ifl.*"),
            new Part("agents", "agent-.*"),
            new Part("broker", "data-plane.*|kafka-.*|group-coordinator.*|Txn.*|Expiration.*|.*-channel-manager"));

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Map<Long, Long> nanosAtStart = new HashMap<>();
    private final Duration wholeAtStart = whole();

    CpuMeter() {
        for (long thread : threads.getAllThreadIds()) {
            nanosAtStart.put(thread, threads.getThreadCpuTime(thread));
        }
    }

    /** Since this meter was made. The rest is mostly the JVM's compiler and collector, and RocksDB's own threads. */
    Map<String, Double> seconds() {
        Map<String, Double> seconds = new LinkedHashMap<>();
        PARTS.forEach(part -> seconds.put(part.name(), 0.0));
        for (ThreadInfo thread : threads.dumpAllThreads(false, false, 0)) {
            long nanos = threads.getThreadCpuTime(thread.getThreadId())
                    - nanosAtStart.getOrDefault(thread.getThreadId(), 0L);
            PARTS.stream()
                    .filter(part -> thread.getThreadName().matches(part.threads()))
                    .findFirst()
                    .ifPresent(part -> seconds.merge(part.name(), Math.max(0, nanos) / 1e9, Double::sum));
        }
        double total = whole().minus(wholeAtStart).toNanos() / 1e9;
        double named =
                seconds.values().stream().mapToDouble(Double::doubleValue).sum();
        seconds.put("JVM and the rest", Math.max(0, total - named));
        seconds.put("total", total);
        return seconds;
    }

    private static Duration whole() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
