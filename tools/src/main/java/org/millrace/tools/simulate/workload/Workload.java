package org.millrace.tools.simulate.workload;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Jobs to replay, and what their source says of the machine.
 *
 * @param jobs in order of submission, and else as they were given
 * @param skipped how many more the source has that never ran, or have no size
 * @param cpus of one pool; 0 if the source does not say
 * @param hosts the amounts of each one's resources; none if the source does not say
 */
public record Workload(
        String name, List<TracedJob> jobs, int skipped, long cpus, Map<String, Map<String, Long>> hosts, ZoneId zone) {
    public Workload {
        jobs = jobs.stream().sorted(Comparator.comparing(TracedJob::submitted)).toList();
    }

    public Workload between(Instant from, Instant to) {
        return with(jobs.stream()
                .filter(job ->
                        !job.submitted().isBefore(from) && job.submitted().isBefore(to))
                .toList());
    }

    public Workload withExactWalltimes() {
        return with(jobs.stream().map(TracedJob::withExactWalltime).toList());
    }

    private Workload with(List<TracedJob> others) {
        return new Workload(name, others, skipped, cpus, hosts, zone);
    }
}
