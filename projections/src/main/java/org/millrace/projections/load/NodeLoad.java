package org.millrace.projections.load;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.scheduler.Allocation;
import org.pcollections.TreePMap;

/**
 * The runs on one vnode.
 *
 * @param cpus how many each of them holds there
 * @param lastUsed when one last left
 */
public record NodeLoad(
        TreePMap<Tenant, Long> cpus,
        Amounts assigned,
        @Nullable Instant lastUsed) {
    static final NodeLoad NONE = new NodeLoad(TreePMap.empty(), Amounts.NONE, null);

    NodeLoad plus(Tenant tenant, List<Allocation.Amount> amounts) {
        long more = amounts.stream()
                .filter(amount -> amount.resource().equals("ncpus"))
                .mapToLong(Allocation.Amount::amount)
                .sum();
        return new NodeLoad(cpus.plus(tenant, cpus.getOrDefault(tenant, 0L) + more), sum(amounts, 1), lastUsed);
    }

    NodeLoad minus(Tenant tenant, List<Allocation.Amount> amounts) {
        return new NodeLoad(cpus.minus(tenant), sum(amounts, -1), lastUsed);
    }

    /** Job shards are read in any order, so the latest time wins and not the last one heard. */
    NodeLoad leftAt(Instant at) {
        return lastUsed != null && lastUsed.isAfter(at) ? this : new NodeLoad(cpus, assigned, at);
    }

    private Amounts sum(List<Allocation.Amount> amounts, int sign) {
        Amounts sums = assigned;
        for (Allocation.Amount amount : amounts) {
            sums = sums.plus(amount.resource(), sign * amount.amount());
        }
        return sums;
    }
}
