package org.millrace.projections.load;

import java.time.Instant;
import java.util.Comparator;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;

/** A job on a vnode, and whether it asked to be alone there. Earlier ones sort first. */
public record Tenant(Instant since, JobId job, Place.Sharing sharing, Presence presence) implements Comparable<Tenant> {
    public enum Presence {
        RUNNING,
        SUSPENDED,
        /** Suspended, and keeping other jobs from starting. */
        MAINTENANCE
    }

    private static final Comparator<Tenant> ORDER =
            Comparator.comparing(Tenant::since).thenComparing(Tenant::job);

    public boolean isRunning() {
        return presence == Presence.RUNNING;
    }

    @Override
    public int compareTo(Tenant other) {
        return ORDER.compare(this, other);
    }
}
