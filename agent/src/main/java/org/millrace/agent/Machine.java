package org.millrace.agent;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.millrace.model.resource.Size;
import org.millrace.schemas.run.HostReport;

/** What this machine offers to jobs. */
final class Machine {
    private Machine() {}

    static HostReport report(AgentSettings settings, String spoolId) throws IOException {
        int cpus = Runtime.getRuntime().availableProcessors();
        long memoryBytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        SortedMap<String, String> resources = new TreeMap<>();
        resources.put("arch", "linux");
        resources.put("ncpus", Integer.toString(cpus));
        resources.put("mem", Size.inKilobytes(memoryBytes).toString());
        long gpus = countGpus();
        if (gpus > 0) {
            resources.put("ngpus", Long.toString(gpus));
        }
        resources.putAll(settings.resources());
        resources.putAll(CurrentValues.in(settings.spool()));
        return new HostReport(settings.host(), UUID.randomUUID().toString(), spoolId, cpus, resources);
    }

    private static long countGpus() throws IOException {
        try (Stream<Path> devices = Files.list(Path.of("/dev"))) {
            return devices.filter(device -> device.getFileName().toString().matches("nvidia\\d+"))
                    .count();
        }
    }
}
