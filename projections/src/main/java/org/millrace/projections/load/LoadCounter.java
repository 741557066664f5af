package org.millrace.projections.load;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.pcollections.TreePMap;

/**
 * The totals, kept in step with the jobs. A change makes a new counter. It remembers what it added for each run, so
 * that it takes exactly that away even if the resources have been redefined since.
 */
public final class LoadCounter {
    public static final LoadCounter EMPTY = new LoadCounter(Loads.NONE, TreePMap.empty());

    private final Loads loads;
    private final TreePMap<JobId, Footprint> runs;

    private LoadCounter(Loads loads, TreePMap<JobId, Footprint> runs) {
        this.loads = loads;
        this.runs = runs;
    }

    public Loads loads() {
        return loads;
    }

    /** The jobs and subjobs that have a run. */
    public Set<JobId> running() {
        return runs.keySet();
    }

    /**
     * @param was the job before this change, if it existed
     * @param catalog as the job's shard has it
     */
    public LoadCounter updated(Optional<Job> was, Job job, ResourceCatalog catalog, Instant at) {
        Footprint now = Footprint.of(job, catalog).orElse(null);
        Footprint before = Optional.ofNullable(runs.get(job.id()))
                .or(() -> was.filter(old -> old.run().isEmpty()).flatMap(old -> Footprint.of(old, catalog)))
                .orElse(null);
        if (Objects.equals(before, now)) {
            return this;
        }
        Loads changed = loads;
        if (before != null) {
            changed = onVnodes(
                    changed.counting(before, -1), before, (tenant, amounts) -> load -> load.minus(tenant, amounts));
        }
        if (now != null) {
            changed = onVnodes(changed.counting(now, 1), now, (tenant, amounts) -> load -> load.plus(tenant, amounts));
        }
        Set<String> left = vnodesOf(before);
        left.removeAll(vnodesOf(now));
        for (String vnode : left) {
            changed = changed.changing(vnode, load -> load.leftAt(at));
        }
        return new LoadCounter(
                changed, now == null || now.tenant() == null ? runs.minus(job.id()) : runs.plus(job.id(), now));
    }

    /** With all these jobs, none of which it has counted. Those that wait alike are counted at one go. */
    public LoadCounter countingAll(Consumer<Consumer<Job>> jobs, Function<Job, ResourceCatalog> catalogOf) {
        List<Job> running = new ArrayList<>();
        Map<Footprint, Integer> waiting = new HashMap<>();
        jobs.accept(job -> {
            if (job.run().isPresent()) {
                running.add(job);
            } else {
                Footprint.of(job, ResourceCatalog.BUILT_IN).ifPresent(alike -> waiting.merge(alike, 1, Integer::sum));
            }
        });
        Loads withWaiting = loads;
        for (Map.Entry<Footprint, Integer> alike : waiting.entrySet()) {
            withWaiting = withWaiting.counting(alike.getKey(), alike.getValue());
        }
        LoadCounter counter = new LoadCounter(withWaiting, runs);
        for (Job job : running) {
            counter = counter.updated(Optional.empty(), job, catalogOf.apply(job), Instant.EPOCH);
        }
        return counter;
    }

    /** Writes what counting the jobs again would not give. */
    public void write(Consumer<SnapshotItem.History> writer) {
        loads.queues()
                .forEach((queue, load) -> writer.accept(
                        new SnapshotItem.QueueUse(queue, load.assigned().names())));
        loads.vnodes()
                .forEach((vnode, load) -> writer.accept(
                        new SnapshotItem.VnodeUse(vnode, load.assigned().names(), load.lastUsed())));
    }

    /** Takes any item. They come before the jobs are counted. */
    public LoadCounter reading(SnapshotItem.History item) {
        if (item instanceof SnapshotItem.QueueUse use) {
            Footprint nothing = new Footprint(
                    use.queue(), 'R', Amounts.zeroOf(use.resources()).byName(), null, null);
            return new LoadCounter(loads.counting(nothing, 0), runs);
        }
        if (item instanceof SnapshotItem.VnodeUse use) {
            NodeLoad idle = new NodeLoad(TreePMap.empty(), Amounts.zeroOf(use.resources()), use.lastUsed());
            return new LoadCounter(loads.changing(use.vnode(), none -> idle), runs);
        }
        return this;
    }

    private static Loads onVnodes(
            Loads before, Footprint job, BiFunction<Tenant, List<Allocation.Amount>, UnaryOperator<NodeLoad>> change) {
        Allocation allocation = job.allocation();
        Tenant tenant = job.tenant();
        Loads changed = before;
        if (allocation != null && tenant != null) {
            for (Allocation.Slot slot : allocation.slots()) {
                changed = changed.changing(slot.vnode(), change.apply(tenant, allocation.amounts(slot)));
            }
        }
        return changed;
    }

    private static Set<String> vnodesOf(@Nullable Footprint job) {
        Set<String> vnodes = new HashSet<>();
        if (job != null && job.allocation() != null) {
            job.allocation().slots().forEach(slot -> vnodes.add(slot.vnode()));
        }
        return vnodes;
    }
}
