package org.millrace.projections.job;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Release;

/** What a job shows of its suspension: nothing unless it is suspended now, and the server had a list at the time. */
public final class ReleasedResources {
    private ReleasedResources() {}

    /** {@code resources_released}. */
    public static Optional<String> byVnode(Job job, UnaryOperator<Allocation> view) {
        return release(job)
                .map(release ->
                        release.byVnode(view.apply(job.run().orElseThrow().allocation())));
    }

    /** {@code resource_released_list}. */
    static Map<String, String> totals(Job job, ResourceCatalog catalog) {
        Map<String, String> totals = new TreeMap<>();
        release(job)
                .ifPresent(release -> release.released()
                        .forEach((name, amount) -> catalog.find(name)
                                .filter(resource -> resource.type().isNumeric())
                                .ifPresent(resource ->
                                        totals.put(name, resource.type().format(amount)))));
        return totals;
    }

    private static Optional<Release> release(Job job) {
        return job.run()
                .filter(run -> job.end().isEmpty())
                .flatMap(Run::release)
                .filter(Release::restricted);
    }
}
