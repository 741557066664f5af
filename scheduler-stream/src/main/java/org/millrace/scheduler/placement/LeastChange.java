package org.millrace.scheduler.placement;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.request.Place;
import org.millrace.scheduler.provision.ChangeRules;
import org.millrace.scheduler.supply.Supply;

/**
 * Picks vnodes so that little has to be provisioned. Every chunk that can go where nothing changes is placed first, then
 * the rest where their changes are quickest, and last the chunks that will take any vnode.
 */
final class LeastChange {
    private final FirstFit firstFit;
    private final Supply supply;
    private final ChangeRules rules;

    /** Equal chunks, and how many of them have been placed. */
    private static final class Batch {
        final Demand.Chunks chunks;
        int placed;

        Batch(Demand.Chunks chunks) {
            this.chunks = chunks;
        }

        boolean isPlaced() {
            return placed == chunks.count();
        }
    }

    LeastChange(FirstFit firstFit, Supply supply, ChangeRules rules) {
        this.firstFit = firstFit;
        this.supply = supply;
        this.rules = rules;
    }

    Optional<Draft> arrange(Demand demand) {
        if (demand.place().arrangement() != Place.Arrangement.PACK) {
            return new Attempt(demand, 0, supply.topology().hostCount(), new IdentityHashMap<>()).run();
        }
        IdentityHashMap<Shape, List<Shape>> tiers = new IdentityHashMap<>();
        Optional<Draft> best = Optional.empty();
        Shape any = demand.hardestFirst().get(0).shape();
        for (int host = nextHost(any, 0);
                host >= 0 && best.map(this::cost).orElse(0L) >= 0;
                host = nextHost(any, host + 1)) {
            best = Stream.concat(best.stream(), new Attempt(demand, host, host + 1, tiers).run().stream())
                    .min(Comparator.comparingLong(this::cost));
        }
        return best;
    }

    /** Negative if nothing changes. */
    private long cost(Draft draft) {
        return draft.changes().stream().map(rules::seconds).reduce(Long::sum).orElse(-1L);
    }

    private int nextHost(Shape shape, int from) {
        return firstFit.nextHost(shape.eligible().hosts(), shape.amounts(), from);
    }

    /** One try, on the hosts of a range. */
    private final class Attempt {
        private final Draft draft;
        private final List<Batch> batches;
        private final int firstHost;
        private final int endHost;
        private final IdentityHashMap<Shape, List<Shape>> tiers;

        /** A host that has turned a shape down will not take it later in the same draft. */
        private final IdentityHashMap<Shape, Integer> resumeAt = new IdentityHashMap<>();

        Attempt(Demand demand, int firstHost, int endHost, IdentityHashMap<Shape, List<Shape>> tiers) {
            this.draft = new Draft(supply, demand.place(), rules.catalog());
            this.batches = demand.hardestFirst().stream().map(Batch::new).toList();
            this.firstHost = firstHost;
            this.endHost = endHost;
            this.tiers = tiers;
        }

        Optional<Draft> run() {
            batches.forEach(batch -> tiersOf(batch).stream().limit(1).forEach(unchanged -> fill(batch, unchanged)));
            batches.forEach(batch -> tiersOf(batch).forEach(tier -> fill(batch, tier)));
            batches.forEach(batch -> fill(batch, batch.chunks.shape()));
            return batches.stream().allMatch(Batch::isPlaced) ? Optional.of(draft) : Optional.empty();
        }

        private List<Shape> tiersOf(Batch batch) {
            return tiers.computeIfAbsent(
                    batch.chunks.shape(),
                    shape -> shape.wish().tiers().stream()
                            .map(tier -> shape.within(tier.vnodes(), tier.hosts()))
                            .toList());
        }

        private void fill(Batch batch, Shape shape) {
            int from = resumeAt.getOrDefault(shape, firstHost);
            while (!batch.isPlaced() && from < endHost) {
                int host = nextHost(shape, from);
                if (host < 0 || host >= endHost) {
                    from = endHost;
                } else if (draft.add(batch.chunks.first() + batch.placed, shape, host)) {
                    batch.placed++;
                    from = host;
                } else {
                    from = host + 1;
                }
            }
            resumeAt.put(shape, from);
        }
    }
}
