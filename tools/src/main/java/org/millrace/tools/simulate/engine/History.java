package org.millrace.tools.simulate.engine;

import java.util.List;
import java.util.SortedMap;

/**
 * What happened in one simulation. Times are milliseconds since the epoch.
 *
 * @param cpus of all nodes
 * @param served the jobs that ran to their end, in that order
 * @param stretches all use of CPUs, with that of runs which were preempted
 * @param skipped the jobs that the source has no run for, or that ask for more CPUs than there are
 * @param unserved how many jobs were refused, deleted or never started, by the reason
 */
public record History(
        String policy,
        long cpus,
        List<Served> served,
        List<Stretch> stretches,
        int skipped,
        SortedMap<String, Integer> unserved) {
    /** @param ran for how long its last run was at work */
    public record Served(String user, long cpus, long submitted, long firstStarted, long ended, long ran) {
        /** All the time that it was in the cluster without getting nearer to its end. */
        public double waitSeconds() {
            return (ended - submitted - ran) / 1000.0;
        }

        public double boundedSlowdown() {
            return Math.max(1, (ended - submitted) / (double) Math.max(ran, 10_000));
        }
    }

    public record Stretch(String user, long cpus, long from, long to) {}
}
