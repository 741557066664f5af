package org.millrace.projections.series;

import java.util.Optional;
import org.millrace.model.partition.Partitions;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/**
 * What one job or vnode adds to its partition.
 *
 * @param amounts in the order of {@link Measure}
 */
@SuppressWarnings("EnumOrdinal") // The arrays are never stored.
record Share(String partition, long[] amounts) {
    static Optional<Share> of(Job job) {
        Run run = job.progress().run();
        // A subjob that waits is counted by its array.
        if (job.end().isPresent() || (run == null && job.id().isSubjob())) {
            return Optional.empty();
        }
        long[] amounts = new long[Measure.COUNT];
        if (run == null) {
            Measure state = job.phase().isReady() ? Measure.QUEUED : Measure.HELD;
            amounts[state.ordinal()] = job.subjobs() == null ? 1 : job.subjobs().queued();
        } else {
            Allocation held = run.held();
            amounts[(job.phase().letter() == 'S' ? Measure.SUSPENDED : Measure.RUNNING).ordinal()] = 1;
            amounts[Measure.NCPUS_ASSIGNED.ordinal()] = held.total("ncpus", held.slots());
            amounts[Measure.NGPUS_ASSIGNED.ordinal()] = held.total("ngpus", held.slots());
        }
        return Optional.of(new Share(job.shownPartition().orElse(Partitions.DEFAULT), amounts));
    }

    static Share of(Node node) {
        long[] amounts = new long[Measure.COUNT];
        if (node.up()) {
            amounts[Measure.NCPUS_UP.ordinal()] = available(node, "ncpus");
            amounts[Measure.NGPUS_UP.ordinal()] = available(node, "ngpus");
        }
        return new Share(Partitions.ofNode(node.attributes()), amounts);
    }

    private static long available(Node node, String resource) {
        return Long.parseLong(node.attributes().getOrDefault("resources_available." + resource, "0"));
    }
}
