package org.millrace.projections.load;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.scheduler.Allocation;

/**
 * Keeps the totals in step with the jobs, one change at a time. It remembers what it added for each job, so that it
 * takes exactly that away even if the resources have been redefined since.
 */
public final class LoadCounter {
    private final Map<JobId, Footprint> counted = new HashMap<>();
    private Loads loads = Loads.NONE;

    public Loads loads() {
        return loads;
    }

    /** @param catalog as the job's shard has it */
    public void update(Job job, ResourceCatalog catalog, Instant at) {
        Footprint now = Footprint.of(job, catalog).orElse(null);
        Footprint before = now == null ? counted.remove(job.id()) : counted.put(job.id(), now);
        if (Objects.equals(before, now)) {
            return;
        }
        if (before != null) {
            loads = loads.counting(before, -1);
            onVnodes(before, (tenant, amounts) -> load -> load.minus(tenant, amounts));
        }
        if (now != null) {
            loads = loads.counting(now, 1);
            onVnodes(now, (tenant, amounts) -> load -> load.plus(tenant, amounts));
        }
        Set<String> left = vnodesOf(before);
        left.removeAll(vnodesOf(now));
        left.forEach(vnode -> loads = loads.changing(vnode, load -> load.leftAt(at)));
    }

    private void onVnodes(Footprint job, BiFunction<Tenant, List<Allocation.Amount>, UnaryOperator<NodeLoad>> change) {
        Allocation allocation = job.allocation();
        Tenant tenant = job.tenant();
        if (allocation != null && tenant != null) {
            for (Allocation.Slot slot : allocation.slots()) {
                loads = loads.changing(slot.vnode(), change.apply(tenant, allocation.amounts(slot)));
            }
        }
    }

    private static Set<String> vnodesOf(@Nullable Footprint job) {
        Set<String> vnodes = new HashSet<>();
        if (job != null && job.allocation() != null) {
            job.allocation().slots().forEach(slot -> vnodes.add(slot.vnode()));
        }
        return vnodes;
    }
}
