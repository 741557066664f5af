package org.millrace.projections.load;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.scheduler.Allocation;

/**
 * What one unfinished job, or one subjob with a run, adds to the totals.
 *
 * @param consumed by resource, for as long as it has a run
 */
record Footprint(
        String queue,
        char state,
        SortedMap<String, Long> consumed,
        @Nullable Tenant tenant,
        @Nullable Allocation allocation) {
    static Optional<Footprint> of(Job job, ResourceCatalog catalog) {
        Run run = job.progress().run();
        if (job.progress().end() != null || (run == null && job.id().isSubjob())) {
            return Optional.empty();
        }
        String queue = job.spec().queue();
        char state = job.phase().letter();
        if (run == null) {
            return Optional.of(new Footprint(queue, state, Collections.emptySortedMap(), null, null));
        }
        Request request = job.request();
        Tenant tenant = new Tenant(
                requireNonNull(job.progress().startedAt()),
                job.id(),
                request.place().sharing());
        return Optional.of(new Footprint(queue, state, request.consumed(catalog), tenant, run.allocation()));
    }
}
