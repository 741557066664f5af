package org.millrace.tools.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.millrace.tools.faults.check.History.Began;
import org.millrace.tools.faults.check.History.Crashed;
import org.millrace.tools.faults.check.History.Ended;
import org.millrace.tools.faults.check.History.Entry;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Mark;
import org.millrace.tools.faults.check.History.Requeued;
import org.millrace.tools.faults.check.History.Started;
import org.millrace.tools.faults.check.Violation.Kind;

/** No node ever had more CPUs in use than it offers, by the scripts' account or by the log's. */
public final class CapacityCheck {
    private final Map<String, Map<Long, Integer>> cpusByNodeAndJob = new HashMap<>();
    private final Map<String, Integer> peaks = new TreeMap<>();

    private CapacityCheck() {}

    static List<Violation> violations(History history) {
        List<Violation> found = new ArrayList<>();
        BiConsumer<String, Map<String, Integer>> judge = (witness, peaks) -> peaks.forEach((node, peak) -> {
            if (peak > history.cpusPerNode()) {
                found.add(Violation.of(Kind.OVERCOMMITTED, "by %s, %s had %d CPUs in use", witness, node, peak));
            }
        });
        judge.accept("the scripts", peaksOfScripts(history));
        judge.accept("the log", peaksOfLog(history));
        return found;
    }

    public static Map<String, Integer> peaksOfScripts(History history) {
        CapacityCheck use = new CapacityCheck();
        for (Mark mark : history.marks()) {
            if (mark instanceof Began run) {
                use.take(run.node(), run.job(), run.cpus());
            } else if (mark instanceof Ended run) {
                use.jobsOn(run.node()).remove(run.job());
            } else if (mark instanceof Crashed crash) {
                use.jobsOn(crash.node()).clear();
            }
        }
        return use.peaks;
    }

    /** Shards have only their times in common. CPUs are given again a commit or more after they were freed. */
    private static Map<String, Integer> peaksOfLog(History history) {
        CapacityCheck use = new CapacityCheck();
        for (Entry entry : history.log().stream()
                .sorted(Comparator.comparingLong(Entry::at))
                .toList()) {
            if (entry.fact() instanceof Started run) {
                use.take(run.node(), run.job(), run.cpus());
            } else if (entry.fact() instanceof Finished || entry.fact() instanceof Requeued) {
                use.cpusByNodeAndJob
                        .values()
                        .forEach(jobs -> jobs.remove(entry.fact().job()));
            }
        }
        return use.peaks;
    }

    private void take(String node, long job, int cpus) {
        jobsOn(node).merge(job, cpus, Integer::sum);
        peaks.merge(
                node, jobsOn(node).values().stream().mapToInt(Integer::intValue).sum(), Math::max);
    }

    private Map<Long, Integer> jobsOn(String node) {
        return cpusByNodeAndJob.computeIfAbsent(node, unused -> new HashMap<>());
    }
}
