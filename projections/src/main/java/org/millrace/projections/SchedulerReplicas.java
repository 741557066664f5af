package org.millrace.projections;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.scheduler.WaitReason;

/** The read model's copy of each partition's scheduler, and what listings ask of it. */
final class SchedulerReplicas {
    private final Object lock;
    private final Map<ShardId, Replica<SchedulerState>> replicas = new HashMap<>();

    /** @param lock the read model's. Only the questions of listings take it themselves. */
    SchedulerReplicas(Object lock) {
        this.lock = lock;
    }

    void goOnFrom(ShardImage image) {
        replicas.put(image.position().shard(), new Replica<>(new SchedulerOwner(), image));
    }

    Replica<SchedulerState> of(ShardId shard) {
        return replicas.computeIfAbsent(shard, id -> new Replica<>(new SchedulerOwner(), ShardImage.empty(id)));
    }

    Collection<Replica<SchedulerState>> all() {
        return replicas.values();
    }

    Optional<WaitReason> whyWaiting(Job job) {
        return ask(
                job.terms().partition(), state -> state.foremostReason(job.id().parent()), Optional.empty());
    }

    Map<String, WaitReason> whyEachWaits(Job job) {
        return ask(
                job.terms().partition(), state -> state.reasonsByNumber(job.id().parent()), Map.of());
    }

    Optional<TopJob> estimate(Job job) {
        return ask(
                job.terms().partition(),
                state -> state.estimate(job.id(), job.times().modified()),
                Optional.empty());
    }

    SortedMap<String, Double> fairshareUsage(String partition) {
        return ask(partition, state -> new TreeMap<>(state.usage().byEntity()), new TreeMap<>());
    }

    boolean isInPass(String partition) {
        return ask(partition, SchedulerState::isInPass, false);
    }

    private <T> T ask(@Nullable String partition, Function<SchedulerState, T> question, T ifNoScheduler) {
        synchronized (lock) {
            Replica<SchedulerState> replica = partition == null ? null : replicas.get(ShardId.scheduler(partition));
            return replica == null ? ifNoScheduler : question.apply(replica.own());
        }
    }
}
