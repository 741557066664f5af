package org.millrace.agent.usage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.usage.ProcessTable.Entry;
import org.millrace.model.resource.Size;

/** What the processes of one run use at one moment. */
public final class TreeUsage {
    private final long reapedCpuMillis;
    private final List<Entry> processes;

    TreeUsage(long reapedCpuMillis, List<Entry> processes) {
        this.reapedCpuMillis = reapedCpuMillis;
        this.processes = processes;
    }

    public long cpuMillis() {
        return reapedCpuMillis + sum(process -> process.cpuMillis() + process.reapedCpuMillis());
    }

    public long memoryBytes() {
        return sum(Entry::residentBytes);
    }

    public long virtualMemoryBytes() {
        return sum(Entry::virtualBytes);
    }

    /** The first limit that is exceeded, in PBS's words. A limit of 0 is none. */
    public Optional<Breach> breach(Map<String, Long> limits) {
        long cput = limit(limits, "cput");
        if (cpuMillis() / 1000 > cput) {
            return Optional.of(new Breach(Breach.CPUT, "cput " + cpuMillis() / 1000 + " exceeded limit " + cput));
        }
        long largest = processes.stream().mapToLong(Entry::residentBytes).max().orElse(0);
        // Forked workers share pages, which the cheap sum counts once for each of them.
        long memory = memoryBytes() > limit(limits, "mem") ? sum(TreeUsage::fairShareBytes) : 0;
        return sizeBreach(limits, "mem", memory, Breach.MEMORY)
                .or(() -> sizeBreach(limits, "pmem", largest, Breach.MEMORY))
                .or(() -> sizeBreach(limits, "vmem", virtualMemoryBytes(), Breach.VIRTUAL_MEMORY));
    }

    private static Optional<Breach> sizeBreach(Map<String, Long> limits, String resource, long bytes, int exitStatus) {
        long limit = limit(limits, resource);
        if (bytes <= limit) {
            return Optional.empty();
        }
        return Optional.of(new Breach(
                exitStatus, resource + " " + Size.inKilobytes(bytes) + " exceeded limit " + Size.inKilobytes(limit)));
    }

    private static long limit(Map<String, Long> limits, String resource) {
        long limit = limits.getOrDefault(resource, 0L);
        return limit > 0 ? limit : Long.MAX_VALUE;
    }

    private static long fairShareBytes(Entry process) {
        String folder = "/proc/" + process.pid();
        try {
            return ProcessTable.bytesIn(folder + "/smaps_rollup", "Pss:").orElse(0L);
        } catch (IOException e) {
            return Files.exists(Path.of(folder)) ? process.residentBytes() : 0;
        }
    }

    private long sum(ToLongFunction<Entry> amount) {
        return processes.stream().mapToLong(amount).sum();
    }
}
