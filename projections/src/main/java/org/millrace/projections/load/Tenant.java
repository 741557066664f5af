package org.millrace.projections.load;

import java.time.Instant;
import java.util.Comparator;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;

/** A job on a vnode, and whether it asked to be alone there. Earlier ones sort first. */
public record Tenant(Instant since, JobId job, Place.Sharing sharing) implements Comparable<Tenant> {
    private static final Comparator<Tenant> ORDER =
            Comparator.comparing(Tenant::since).thenComparing(Tenant::job);

    @Override
    public int compareTo(Tenant other) {
        return ORDER.compare(this, other);
    }
}
