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
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Suspensions;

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
        // As in PBS, a suspended job is counted as running.
        char state = job.phase().letter() == 'S' ? 'R' : job.phase().letter();
        if (run == null) {
            return Optional.of(new Footprint(queue, state, Collections.emptySortedMap(), null, null));
        }
        Request request = job.request();
        Tenant tenant = new Tenant(
                requireNonNull(job.progress().startedAt()),
                job.id(),
                request.place().sharing(),
                presence(run.suspensions()));
        SortedMap<String, Long> consumed = request.consumed(catalog);
        run.release().ifPresent(release -> consumed.keySet().retainAll(release.retained()));
        return Optional.of(new Footprint(queue, state, consumed, tenant, run.held()));
    }

    private static Tenant.Presence presence(Suspensions suspensions) {
        if (suspensions.isStoppedFor(Cause.MAINTENANCE)) {
            return Tenant.Presence.MAINTENANCE;
        }
        return suspensions.stopped().isPresent() ? Tenant.Presence.SUSPENDED : Tenant.Presence.RUNNING;
    }
}
