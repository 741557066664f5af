package org.millrace.agent.usage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives each run processors of its own, as far as there are enough. A run that gets none may use all. */
public final class CpuSets {
    /** The most that the shepherd can name. */
    private static final int MOST = 1024;

    private final List<Integer> cpus;
    private final Map<String, List<Integer>> held = new HashMap<>();
    private final Set<String> suspended = new HashSet<>();

    /** @param cpus those to give out, with neighbours side by side */
    public CpuSets(List<Integer> cpus) {
        this.cpus = cpus;
    }

    /**
     * The processors of one of the nodes that this machine is divided into. None if they offer more than it has, since
     * confined jobs would then crowd some processors and leave others idle.
     *
     * @param offered by each node, if not the whole machine
     */
    public static List<Integer> ofNode(int index, int nodes, Optional<Integer> offered) throws IOException {
        return share(allowed(), index, nodes, offered);
    }

    static List<Integer> share(List<Integer> all, int index, int nodes, Optional<Integer> offered) {
        int each = offered.orElse(all.size());
        boolean fits = (long) each * nodes <= all.size() && all.stream().allMatch(cpu -> cpu < MOST);
        return fits ? all.subList(index * each, (index + 1) * each) : List.of();
    }

    /** Those that this process may use, by socket and core. */
    private static List<Integer> allowed() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                .filter(each -> each.startsWith("Cpus_allowed_list:"))
                .findFirst()
                .orElse("");
        Map<Integer, Long> places = new TreeMap<>();
        for (Matcher range = Pattern.compile("(\\d+)(?:-(\\d+))?").matcher(line); range.find(); ) {
            int last = Integer.parseInt(range.group(range.group(2) == null ? 1 : 2));
            for (int cpu = Integer.parseInt(range.group(1)); cpu <= last; cpu++) {
                places.put(cpu, (topology(cpu, "physical_package_id") << 32) + topology(cpu, "core_id"));
            }
        }
        return places.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static long topology(int cpu, String name) throws IOException {
        Path file = Path.of("/sys/devices/system/cpu/cpu" + cpu, "topology", name);
        return Files.isReadable(file) ? Long.parseLong(Files.readAllLines(file).get(0)) : 0;
    }

    /** For a new run. Those of suspended runs are given last, so that these can mostly resume where they were. */
    public synchronized List<Integer> take(String run, long count) {
        List<Integer> own = of(run);
        Set<Integer> busy = new HashSet<>();
        Set<Integer> lent = new HashSet<>();
        held.forEach((other, its) -> (suspended.contains(other) ? lent : busy).addAll(its));
        List<Integer> chosen = cpus.stream()
                .filter(cpu -> !busy.contains(cpu))
                .sorted(Comparator.comparing((Integer cpu) -> !own.contains(cpu))
                        .thenComparing(lent::contains))
                .limit(count)
                .toList();
        if (chosen.size() == count && count > 0) {
            held.put(run, chosen);
        }
        suspended.remove(run);
        return of(run);
    }

    /** For a run that an earlier agent started. */
    public synchronized void adopt(String run, List<Integer> its) {
        held.put(run, its);
    }

    public synchronized List<Integer> of(String run) {
        return held.getOrDefault(run, List.of());
    }

    public synchronized void suspend(String run) {
        if (held.containsKey(run)) {
            suspended.add(run);
        }
    }

    /** Moves the run off those that another has taken meanwhile. False if it was not suspended. */
    public synchronized boolean resume(String run) {
        boolean wasSuspended = suspended.contains(run);
        if (wasSuspended) {
            var unused = take(run, of(run).size());
        }
        return wasSuspended;
    }

    public synchronized void giveBack(String run) {
        held.remove(run);
        suspended.remove(run);
    }
}
