package org.millrace.agent.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the kernel enforce memory and CPU limits, where a version 2 cgroup with the memory controller is delegated to us. */
public final class Cgroups {
    private static final Logger LOG = LoggerFactory.getLogger(Cgroups.class);
    private static final String DAEMONS = "daemons";
    private static final String MEMBERS = "cgroup.procs";

    private final @Nullable Path delegated;
    private final boolean hasCpusets;
    private final String host;

    Cgroups(@Nullable Path delegated, boolean hasCpusets, String host) {
        this.hasCpusets = hasCpusets;
        this.delegated = delegated;
        this.host = host;
    }

    public static Cgroups detect(String host) {
        try {
            Optional<Path> delegated = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                    .filter(line -> line.startsWith("0::/"))
                    .map(line -> Path.of("/sys/fs/cgroup", line.substring("0::/".length())))
                    .map(own -> own.endsWith(DAEMONS) ? own.resolve("..").normalize() : own)
                    .filter(Cgroups::isDelegated)
                    .findFirst();
            return delegated.isPresent() ? takeOver(delegated.get(), host) : new Cgroups(null, false, host);
        } catch (IOException e) {
            LOG.warn(
                    "Memory limits on {} are enforced by watching processes, as cgroups failed: {}",
                    host,
                    e.toString());
            return new Cgroups(null, false, host);
        }
    }

    /** Root may write to any cgroup, so only the mark that systemd leaves for "Delegate=yes" shows that one is ours. */
    private static boolean isDelegated(Path cgroup) {
        try {
            String mark = new String((byte[]) Files.getAttribute(cgroup, "user:delegate"), UTF_8);
            return mark.equals("1")
                    && Files.isWritable(cgroup)
                    && controllers(cgroup).contains("memory");
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
            return false;
        }
    }

    private static List<String> controllers(Path cgroup) throws IOException {
        return List.of(Files.readString(cgroup.resolve("cgroup.controllers")).split("\\s+"));
    }

    /** A cgroup that hands a controller to its children may hold no process itself. */
    static synchronized Cgroups takeOver(Path delegated, String host) throws IOException {
        Path daemons = Files.createDirectories(delegated.resolve(DAEMONS));
        for (String pid : Files.readAllLines(delegated.resolve(MEMBERS))) {
            try {
                Files.writeString(daemons.resolve(MEMBERS), pid);
            } catch (IOException e) {
                LOG.debug("Process {} could not be moved, and has probably ended", pid, e);
            }
        }
        boolean hasCpusets = controllers(delegated).contains("cpuset");
        Files.writeString(delegated.resolve("cgroup.subtree_control"), hasCpusets ? "+memory +cpuset" : "+memory");
        return new Cgroups(delegated, hasCpusets, host);
    }

    /** Returns the file that a process joins the run's cgroup by, if the run has one. */
    public Optional<Path> create(String run, Map<String, Long> limits, List<Integer> cpus) throws IOException {
        boolean limitsMemory = limits.containsKey("mem");
        Optional<Path> cgroup = folder(run).filter(folder -> limitsMemory || (hasCpusets && !cpus.isEmpty()));
        if (cgroup.isEmpty()) {
            return Optional.empty();
        }
        Files.createDirectories(cgroup.get());
        if (limitsMemory) {
            Files.writeString(cgroup.get().resolve("memory.oom.group"), "1");
            Path swap = cgroup.get().resolve("memory.swap.max");
            if (Files.exists(swap)) {
                Files.writeString(swap, "0");
            }
            limit(run, limits);
        }
        confine(run, cpus);
        return cgroup.map(folder -> folder.resolve(MEMBERS));
    }

    /** Unlike affinity, this is more than a process can undo. */
    public void confine(String run, List<Integer> cpus) throws IOException {
        Optional<Path> cgroup = existing(run);
        if (hasCpusets && cgroup.isPresent() && !cpus.isEmpty()) {
            Files.writeString(
                    cgroup.get().resolve("cpuset.cpus"),
                    cpus.stream().map(String::valueOf).collect(Collectors.joining(",")));
        }
    }

    public void limit(String run, Map<String, Long> limits) throws IOException {
        Optional<Path> cgroup = existing(run);
        if (cgroup.isPresent()) {
            long bytes = limits.getOrDefault("mem", 0L);
            Files.writeString(cgroup.get().resolve("memory.max"), bytes > 0 ? Long.toString(bytes) : "max");
        }
    }

    /** The limit in bytes, if the kernel killed the run for reaching it. */
    public Optional<Long> exceededLimit(String run) throws IOException {
        Optional<Path> cgroup = existing(run);
        if (cgroup.isEmpty()) {
            return Optional.empty();
        }
        // A kill without an "oom" event was for the whole machine's shortage.
        List<String> events = Files.readAllLines(cgroup.get().resolve("memory.events"));
        String limit = Files.readString(cgroup.get().resolve("memory.max")).strip();
        boolean killed = !events.contains("oom 0") && !events.contains("oom_kill 0") && !limit.equals("max");
        return killed ? Optional.of(Long.valueOf(limit)) : Optional.empty();
    }

    public void remove(String run) throws IOException {
        Optional<Path> cgroup = existing(run);
        if (cgroup.isPresent()) {
            Files.delete(cgroup.get());
        }
    }

    private Optional<Path> existing(String run) {
        return folder(run).filter(Files::isDirectory);
    }

    private Optional<Path> folder(String run) {
        return Optional.ofNullable(delegated).map(parent -> parent.resolve("job-" + host + "-" + run));
    }
}
