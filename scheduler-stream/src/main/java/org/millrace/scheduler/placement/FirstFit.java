package org.millrace.scheduler.placement;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.millrace.model.request.Place;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.provision.ChangeRules;
import org.millrace.scheduler.supply.Supply;
import org.millrace.schemas.scheduler.Allocation;

/** Picks vnodes for a demand: each chunk goes to the first host, in rank order, that can take it. */
final class FirstFit {
    private final Supply supply;
    private final ResourceCatalog catalog;

    FirstFit(Supply supply, ResourceCatalog catalog) {
        this.supply = supply;
        this.catalog = catalog;
    }

    /** An early chunk may take the only host that suits a later one, so a second try places the hardest first. */
    Optional<List<Pick>> pick(Demand demand) {
        if (demand.chunkCount() > 1 && exceedsSupply(demand)) {
            return Optional.empty();
        }
        ChangeRules changes = demand.changes();
        if (changes == null) {
            return inRankOrder(demand).map(Draft::picks);
        }
        // Either order may use up a vnode that only a later chunk could do with, so the other is tried too.
        LeastChange leastChange = new LeastChange(this, supply, changes);
        Optional<Draft> draft = changes.avoidsChanges() ? leastChange.arrange(demand) : inRankOrder(demand);
        if (draft.isEmpty() && (changes.avoidsChanges() || demand.inOrder().size() > 1)) {
            draft = changes.avoidsChanges() ? inRankOrder(demand) : leastChange.arrange(demand);
        }
        return draft.map(Draft::picks);
    }

    private Optional<Draft> inRankOrder(Demand demand) {
        Optional<Draft> draft = arrange(demand, demand.inOrder());
        if (draft.isEmpty() && !demand.hardestFirst().equals(demand.inOrder())) {
            draft = arrange(demand, demand.hardestFirst());
        }
        return draft;
    }

    private boolean exceedsSupply(Demand demand) {
        return demand.totals().entrySet().stream()
                .anyMatch(total -> supply.levels(total.getKey()).total() < total.getValue());
    }

    private Optional<Draft> arrange(Demand demand, List<Demand.Chunks> order) {
        return demand.place().arrangement() == Place.Arrangement.PACK ? pack(demand, order) : spread(demand, order);
    }

    private Optional<Draft> spread(Demand demand, List<Demand.Chunks> order) {
        Draft draft = new Draft(supply, demand.place(), catalog);
        // A host that has turned a shape down will not take it later in the same draft.
        IdentityHashMap<Shape, Integer> resumeAt = new IdentityHashMap<>(order.size());
        for (Demand.Chunks chunks : order) {
            Shape shape = chunks.shape();
            BitSet hosts = shape.eligible().hosts();
            int host = nextHost(hosts, shape.amounts(), draft.skipUsedUp(shape, resumeAt.getOrDefault(shape, 0)));
            int placed = 0;
            while (placed < chunks.count()) {
                if (host < 0) {
                    return Optional.empty();
                }
                if (draft.add(chunks.first() + placed, shape, host)) {
                    placed++;
                } else {
                    host = nextHost(hosts, shape.amounts(), draft.skipUsedUp(shape, host + 1));
                }
            }
            resumeAt.put(shape, host);
        }
        return Optional.of(draft);
    }

    private Optional<Draft> pack(Demand demand, List<Demand.Chunks> order) {
        BitSet hosts = order.get(0).shape().eligible().hosts();
        List<Allocation.Amount> totals = demand.totals().entrySet().stream()
                .map(total -> new Allocation.Amount(total.getKey(), total.getValue(), ""))
                .toList();
        for (int host = nextHost(hosts, totals, 0); host >= 0; host = nextHost(hosts, totals, host + 1)) {
            Draft draft = new Draft(supply, demand.place(), catalog);
            if (addAll(draft, order, host)) {
                return Optional.of(draft);
            }
        }
        return Optional.empty();
    }

    private static boolean addAll(Draft draft, List<Demand.Chunks> order, int host) {
        for (Demand.Chunks chunks : order) {
            for (int placed = 0; placed < chunks.count(); placed++) {
                if (!draft.add(chunks.first() + placed, chunks.shape(), host)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The first of these hosts, from this one on, that has enough of everything; or -1. */
    int nextHost(BitSet hosts, List<Allocation.Amount> needs, int from) {
        int host = hosts.nextSetBit(from);
        while (host >= 0) {
            int stocked = host;
            for (Allocation.Amount need : needs) {
                if (need.amount() > 0 && stocked >= 0) {
                    stocked = supply.levels(need.resource()).nextHostWith(need.amount(), stocked);
                }
            }
            if (stocked == host || stocked < 0) {
                return stocked;
            }
            host = hosts.nextSetBit(stocked);
        }
        return -1;
    }
}
