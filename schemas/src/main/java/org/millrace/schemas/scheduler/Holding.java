package org.millrace.schemas.scheduler;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Pause;
import org.millrace.schemas.suspension.Traits;

/**
 * An entry of the ledger: an allocation, whom it is for, and what it counts for against limits and pools.
 *
 * @param version of the job, when the allocation was made
 * @param amounts every numeric resource of the request
 * @param sharing as the job asked; each vnode's own {@code sharing} may overrule it
 * @param forced asked for by {@code qrun}, so it used none of the starts that were offered
 * @param requester the {@code qrun} to answer once the grant is settled
 * @param pause null if the run has never been suspended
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
        @Nullable Origin requester,
        Traits traits,
        @Nullable Pause pause) {

    /** What admission knows of an allocation. */
    public enum GrantState {
        /** Nothing, since it touches no pool. */
        NONE,
        /** The start is not proposed until admission replies. */
        ASKED,
        /** Nothing yet: this only keeps a place until the jobs that are being preempted have left it. */
        DEFERRED,
        HELD
    }

    public Holding(
            Allocation allocation,
            JobId job,
            long version,
            Tally.Holder holder,
            SortedMap<String, Long> amounts,
            Place.Sharing sharing,
            boolean forced,
            GrantState grant,
            @Nullable Origin requester) {
        this(allocation, job, version, holder, amounts, sharing, forced, grant, requester, Traits.USUAL, null);
    }

    public static Holding of(Candidate job, Allocation allocation, SortedMap<String, Long> amounts, GrantState grant) {
        Request request = job.requests().get(allocation.request());
        return new Holding(
                allocation,
                job.job(),
                job.version(),
                job.holder(),
                amounts,
                request.place().sharing(),
                false,
                grant,
                null,
                Traits.of(job.rerunnable(), request, name -> amounts.containsKey(name)),
                null);
    }

    /** Its job's shard has not heard of it. */
    public boolean isTentative() {
        return grant == GrantState.ASKED || grant == GrantState.DEFERRED;
    }

    public boolean isSuspended() {
        return pause != null && pause.hasReleased();
    }

    /** Whether its vnodes are closed for its sake. */
    public boolean isInMaintenance() {
        return pause != null && pause.cause() == Cause.MAINTENANCE && pause.state() != Pause.State.OVER;
    }

    public boolean holds(String resource) {
        return pause == null || !pause.hasReleased() || pause.retained().contains(resource);
    }

    /** The amounts that count now. */
    public SortedMap<String, Long> heldAmounts() {
        return isSuspended() ? amountsOf(this::holds) : amounts;
    }

    /** The amounts that it needs in order to resume. */
    public SortedMap<String, Long> releasedAmounts() {
        return amountsOf(resource -> !holds(resource));
    }

    /** What it has of one of its slots now. */
    public List<Allocation.Amount> held(Allocation.Slot slot) {
        List<Allocation.Amount> all = allocation.amounts(slot);
        return isSuspended()
                ? all.stream().filter(amount -> holds(amount.resource())).toList()
                : all;
    }

    private SortedMap<String, Long> amountsOf(Predicate<String> resources) {
        SortedMap<String, Long> some = new TreeMap<>(amounts);
        some.keySet().removeIf(resources.negate());
        return some;
    }

    public Holding with(Pause changed) {
        return new Holding(
                allocation, job, version, holder, amounts, sharing, forced, grant, requester, traits, changed);
    }

    public Holding with(Traits changed) {
        return new Holding(
                allocation, job, version, holder, amounts, sharing, forced, grant, requester, changed, pause);
    }

    public long id() {
        return allocation.id();
    }

    public Claim claim() {
        return new Claim(id(), holder.queue(), heldAmounts());
    }

    public Holding granted() {
        return new Holding(
                allocation, job, version, holder, amounts, sharing, forced, GrantState.HELD, null, traits, pause);
    }

    public Holding reducedTo(Allocation kept, SortedMap<String, Long> keptAmounts) {
        return new Holding(kept, job, version, holder, keptAmounts, sharing, forced, grant, requester, traits, pause);
    }
}
