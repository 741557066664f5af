package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** What must hold of partitions, worked out from each shard's events as they are committed. */
final class PartitionChecks {
    private final SimulatedCluster cluster;
    private final Map<ShardId, Integer> read = new HashMap<>();
    private final Map<String, String> ledgerOfNode = new TreeMap<>();
    private final Map<ShardId, ShardState<JobState>> jobShards = new HashMap<>();

    private final Set<String> used = new TreeSet<>();

    PartitionChecks(SimulatedCluster cluster) {
        this.cluster = cluster;
        cluster.afterEachCommit(this::followEvents);
    }

    /** The partitions in which jobs have started. */
    Set<String> partitionsUsed() {
        return used;
    }

    private void followEvents() {
        for (SimulatedShard shard : cluster.shards()) {
            List<EventRecord> events = shard.events();
            int from = read.getOrDefault(shard.id(), 0);
            events.subList(from, events.size()).forEach(record -> check(shard.id(), record));
            read.put(shard.id(), events.size());
        }
    }

    private void check(ShardId shard, EventRecord record) {
        Event event = record.event();
        if (event instanceof SchedulerEvent.VnodeUpdated updated) {
            assertThat(ledgerOfNode.put(updated.node().name(), shard.partition()))
                    .as("the other ledger of %s", updated.node().name())
                    .isIn(null, shard.partition());
        } else if (event instanceof SchedulerEvent.VnodeRemoved removed) {
            ledgerOfNode.remove(removed.name());
        } else if (shard.kind() == OwnerKind.JOBS) {
            ShardState<JobState> jobs =
                    jobShards.computeIfAbsent(shard, id -> new ShardState<>(new JobOwner(), new MemoryStore()));
            if (event instanceof JobEvent.Started started) {
                checkStart(started, jobs);
            }
            jobs.apply(record);
        }
    }

    private void checkStart(JobEvent.Started started, ShardState<JobState> jobs) {
        Config config = jobs.config();
        JobSpec job = jobs.own().get(started.job()).spec();
        ConfigObject queue = config.requireQueue(job.queue());
        String partition = queue.text("partition")
                .or(() -> job.attribute("partition"))
                .or(() -> queue.text("default_partition"))
                .or(() -> config.server().text("default_partition"))
                .orElse(Partitions.DEFAULT);
        used.add(partition);
        assertThat(started.allocation().slots())
                .as("the vnodes of %s, which belongs to %s", started.job(), partition)
                .allMatch(slot -> partition.equals(ledgerOfNode.get(slot.vnode())));
    }

    /** For a cluster at rest, when no handover is under way. */
    void eachNodeIsInItsOwnLedger() {
        List<String> held = new ArrayList<>();
        for (SimulatedShard shard : cluster.shards()) {
            if (shard.id().kind() == OwnerKind.SCHEDULER) {
                ShardState<SchedulerState> scheduler = new ShardState<>(new SchedulerOwner(), new MemoryStore());
                shard.events().forEach(scheduler::apply);
                PartitionedSite.HOSTS.forEach(host -> scheduler
                        .own()
                        .ledger()
                        .node(host)
                        .ifPresent(node -> held.add(shard.id().partition() + " " + node)));
            }
        }
        assertThat(held)
                .containsExactlyInAnyOrderElementsOf(cluster.truth().nodes().stream()
                        .map(node -> Partitions.ofNode(node.attributes()) + " " + node)
                        .toList());
    }
}
