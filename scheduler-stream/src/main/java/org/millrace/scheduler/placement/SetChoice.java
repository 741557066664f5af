package org.millrace.scheduler.placement;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.memo.Memo;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Supply;
import org.millrace.schemas.scheduler.WaitReason;

/** Keeps a job inside one placement set. It spans sets only if none could hold it even when idle. */
final class SetChoice {
    private record Grouped(Demands.Source source, List<String> keys) {}

    private final SetPolicy policy;
    private final ResourceCatalog catalog;
    private final Memo<List<String>, List<PlacementSet>> sets;
    private final Memo<Grouped, List<PlacementSet>> largeEnough;

    SetChoice(SetPolicy policy, Capacity capacity, ResourceCatalog catalog, Function<Demands.Source, Demand> demands) {
        this.policy = policy;
        this.catalog = catalog;
        sets = new Memo<>(keys -> PlacementSet.by(keys, policy.groupsUnset(), capacity));
        largeEnough = new Memo<>(grouped -> {
            Demand demand = demands.apply(grouped.source());
            return sets.get(grouped.keys()).stream()
                    .filter(set -> fit(set.confine(demand), capacity).isPresent())
                    .toList();
        });
    }

    Optional<List<Pick>> pick(String queue, Demands.Source source, Demand demand, Supply supply) {
        List<String> keys = policy.keysFor(queue, source.place());
        if (keys.isEmpty()) {
            return fit(demand, supply);
        }
        List<PlacementSet> possible = largeEnough.get(new Grouped(source, keys));
        for (PlacementSet set : PlacementSet.inOrderOfUse(possible, supply)) {
            Optional<List<Pick>> picks = fit(set.confine(demand), supply);
            if (picks.isPresent()) {
                return picks;
            }
        }
        boolean spans = supply.isEnclosed() || (possible.isEmpty() && policy.spans());
        return spans ? fit(demand, supply) : Optional.empty();
    }

    /** For a demand that {@link #pick} cannot place. Empty unless the sets are to blame. */
    Optional<WaitReason> obstacle(String queue, Demands.Source source, Demand demand, Supply supply) {
        List<String> keys = policy.keysFor(queue, source.place());
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        List<PlacementSet> possible = largeEnough.get(new Grouped(source, keys));
        if (possible.isEmpty() && !policy.spans()) {
            return Optional.of(new WaitReason(
                    WaitReason.Rule.CANNOT_SPAN_SETS, true, "", "", "", WaitReason.Figures.NONE, List.of()));
        }
        return possible.stream()
                .findFirst()
                .filter(smallest -> fit(demand, supply).isPresent())
                .map(smallest -> WaitReason.ofLimit(WaitReason.Rule.PLACEMENT_SET, "", smallest.name(), ""));
    }

    private Optional<List<Pick>> fit(Demand demand, Supply supply) {
        return new FirstFit(supply, catalog).pick(demand);
    }
}
