package org.millrace.schemas.scheduler;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.pool.Claim;

/**
 * An entry of the ledger: an allocation, whom it is for, and what it counts for against limits and pools.
 *
 * @param version of the job, when the allocation was made
 * @param amounts every numeric resource of the request
 * @param sharing as the job asked; each vnode's own {@code sharing} may overrule it
 * @param forced asked for by {@code qrun}, so it used none of the starts that were offered
 * @param requester the {@code qrun} to answer once the grant is settled
 */
public record Holding(
        Allocation allocation,
        JobId job,
        long version,
        Tally.Holder holder,
        SortedMap<String, Long> amounts,
        Place.Sharing sharing,
        boolean forced,
        GrantState grant,
        @Nullable Origin requester) {

    /** What admission knows of an allocation. */
    public enum GrantState {
        /** Nothing, since it touches no pool. */
        NONE,
        /** The start is not proposed until admission replies. */
        ASKED,
        HELD
    }

    public long id() {
        return allocation.id();
    }

    public Claim claim() {
        return new Claim(id(), holder.queue(), amounts);
    }

    public Holding granted() {
        return new Holding(allocation, job, version, holder, amounts, sharing, forced, GrantState.HELD, null);
    }

    public Holding reducedTo(Allocation kept, SortedMap<String, Long> keptAmounts) {
        return new Holding(kept, job, version, holder, keptAmounts, sharing, forced, grant, requester);
    }
}
