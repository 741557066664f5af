package org.millrace.scheduler.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.millrace.model.request.Place;
import org.millrace.scheduler.filter.Constraint;
import org.millrace.scheduler.filter.QueueTie;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.placement.Sieve.Test;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;

/** Puts every vnode through the tests of one run of chunks: first those that last, then those of the moment. */
final class Sifting {
    private final Ledger ledger;
    private final Capacity capacity;
    private final Vacancy vacancy;
    private final Topology topology;
    private final Place place;
    private final Demand.Chunks chunks;
    private final BitSet left = new BitSet();
    private final List<Sieve.Removal> removals = new ArrayList<>();

    Sifting(Ledger ledger, Capacity capacity, Vacancy vacancy, Place place, Demand.Chunks chunks) {
        this.ledger = ledger;
        this.capacity = capacity;
        this.vacancy = vacancy;
        this.topology = capacity.topology();
        this.place = place;
        this.chunks = chunks;
        left.set(0, topology.vnodeCount());
    }

    Sieve sift() {
        for (Constraint constraint : chunks.shape().eligible().constraints()) {
            keep(
                    constraint instanceof QueueTie ? Test.QUEUE : Test.PROPERTY,
                    constraint.name(),
                    constraint.written(),
                    vnode -> constraint.accepts(topology.vnode(vnode)));
        }
        keepThoseWithEnough(Test.TOO_SMALL, capacity);
        keep(Test.BEING_PROVISIONED, vnode -> !ledger.isLocked(present(vnode).name()));
        keep(Test.DOWN, vnode -> present(vnode).up());
        keep(Test.OFFLINE, vnode -> !present(vnode).offline());
        keep(Test.MAINTENANCE, vnode -> !vacancy.loadOf(vnode).isInMaintenance());
        keep(Test.SHARING, vnode -> vacancy.admits(vnode, place.sharing()));
        keepThoseWithEnough(Test.IN_USE, vacancy);
        keep(
                Test.CANNOT_BE_PROVISIONED,
                vnode -> chunks.shape().wish().obstacle(vnode, vacancy).isEmpty());
        return new Sieve(chunks.count(), topology.vnodeCount(), List.copyOf(removals), left.cardinality(), room());
    }

    private Node present(int vnode) {
        return ledger.node(topology.vnode(vnode).name()).orElseThrow();
    }

    /** A chunk may take from all the vnodes of one host. */
    private void keepThoseWithEnough(Test test, Supply supply) {
        for (Allocation.Amount need : chunks.shape().amounts()) {
            long[] byHost = onHosts(supply, need.resource());
            String term = need.resource() + "=" + need.shown();
            keep(test, need.resource(), term, vnode -> byHost[topology.hostOf(vnode)] >= need.amount());
        }
    }

    private long room() {
        long[] held = new long[topology.hostCount()];
        left.stream()
                .forEach(vnode -> held[topology.hostOf(vnode)] = switch (place.arrangement()) {
                    case SCATTER -> 1;
                    case VSCATTER -> held[topology.hostOf(vnode)] + 1;
                    default -> chunks.count();
                });
        for (Allocation.Amount need : chunks.shape().amounts()) {
            if (need.amount() > 0) {
                long[] byHost = onHosts(vacancy, need.resource());
                Arrays.setAll(held, host -> Math.min(held[host], byHost[host] / need.amount()));
            }
        }
        long room = place.arrangement() == Place.Arrangement.PACK
                ? Arrays.stream(held).max().orElse(0)
                : Arrays.stream(held).sum();
        return Math.min(room, chunks.count());
    }

    private long[] onHosts(Supply supply, String resource) {
        Levels levels = supply.levels(resource);
        long[] byHost = new long[topology.hostCount()];
        left.stream().forEach(vnode -> {
            int host = topology.hostOf(vnode);
            byHost[host] = Levels.sum(byHost[host], levels.onVnode(vnode));
        });
        return byHost;
    }

    private void keep(Test test, IntPredicate passes) {
        keep(test, "", "", passes);
    }

    private void keep(Test test, String resource, String term, IntPredicate passes) {
        int before = left.cardinality();
        for (int vnode = left.nextSetBit(0); vnode >= 0; vnode = left.nextSetBit(vnode + 1)) {
            left.set(vnode, passes.test(vnode));
        }
        if (left.cardinality() < before) {
            removals.add(new Sieve.Removal(test, resource, term, before - left.cardinality()));
        }
    }
}
