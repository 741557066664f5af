package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.SimulatedCluster.ROOT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.partition.Partitions;

/** The usual random workload, while partitions appear and nodes and queues move between them. */
class ShiftingPartitionsTest {
    private static final List<String> HOSTS = PartitionedSite.HOSTS;
    private static final List<String> PARTITIONS = List.of("P1", "P2");
    private static final int BUSY_SECONDS = 100;
    private static final int MOST_DRAINING_ROUNDS = 1000;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noJobRunsOutsideItsPartitionAndNoNodeIsInTwoLedgers(long seed) {
        Random random = new Random(seed);
        SimulatedCluster cluster = new SimulatedCluster(random);
        Starts starts = new Starts();
        Checks checks = new Checks(cluster);
        PartitionChecks partitions = new PartitionChecks(cluster);
        Workload workload = new Workload(cluster, random, starts, HOSTS);
        List<FakeAgent> agents = HOSTS.stream()
                .map(host -> new FakeAgent(host, cluster, random, starts))
                .toList();
        agents.forEach(FakeAgent::connect);
        workload.configure();
        split(cluster);
        List<String> moves = new ArrayList<>();

        for (int second = 0; second < BUSY_SECONDS; second++) {
            workload.act();
            moves.add(cluster.request(ROOT, move(random, workload.acceptedJobs())));
            agents.forEach(agent -> agent.converge(true));
            agents.get(random.nextInt(agents.size())).connect();
            for (int steps = random.nextInt(200); steps > 0; steps--) {
                cluster.step();
            }
            checks.nothingIsOvercommitted();
            cluster.pass(Duration.ofSeconds(1));
        }
        cluster.settle();
        partitions.eachNodeIsInItsOwnLedger();
        assertThat(moves).allMatch(request -> cluster.answer(request).isPresent(), "is answered");

        agents.forEach(FakeAgent::connect);
        cluster.settle();
        workload.openEverything();
        for (int round = 0;
                round < MOST_DRAINING_ROUNDS
                        && !(reunite(cluster) && checks.unfinished().isEmpty());
                round++) {
            agents.forEach(agent -> agent.converge(false));
            deleteJobsThatAskForAPartition(cluster, checks);
            cluster.pass(Duration.ofSeconds(10));
            cluster.settle();
        }

        assertThat(checks.unfinished()).isEmpty();
        assertThat(partitions.partitionsUsed()).contains(Partitions.DEFAULT, "P1");
        starts.checkNoneIsRepeated(cluster);
        partitions.eachNodeIsInItsOwnLedger();
        checks.replayEqualsLiveState();
        checks.everythingWasGivenBack(HOSTS);
    }

    /** One job starts in P1 at once, so that no seed passes without using a second partition. */
    private static void split(SimulatedCluster cluster) {
        Stream.of(
                        Workload.manage(Verb.CREATE, ObjectKind.SCHED, "sP1", "partition=P1", "scheduling=true"),
                        Workload.manage(Verb.SET, ObjectKind.NODE, "n4", "partition=P1"),
                        Workload.manage(Verb.SET, ObjectKind.QUEUE, "workq", "allowed_partitions=P1,P2"),
                        PartitionedSite.submission("workq", "partition=P1"))
                .forEach(call -> cluster.complete(ROOT, call));
    }

    private static Call move(Random random, List<String> jobs) {
        String partition = PARTITIONS.get(random.nextInt(PARTITIONS.size()));
        String host = HOSTS.get(random.nextInt(HOSTS.size()));
        String queue = random.nextBoolean() ? "workq" : "small";
        return switch (random.nextInt(16)) {
            case 0, 1, 2 -> Workload.manage(Verb.SET, ObjectKind.NODE, host, "partition=" + partition);
            case 3 -> unset(ObjectKind.NODE, host, "partition");
            case 4 -> Workload.manage(Verb.SET, ObjectKind.QUEUE, queue, "partition=" + partition);
            case 5 -> unset(ObjectKind.QUEUE, queue, "partition");
            case 6 -> Workload.manage(Verb.SET, ObjectKind.SERVER, "", "default_partition=" + partition);
            case 7 -> unset(ObjectKind.SERVER, "", "default_partition");
            case 8 -> Workload.manage(Verb.DELETE, ObjectKind.NODE, host);
            case 9 -> Workload.manage(Verb.SET, ObjectKind.QUEUE, queue, "default_partition=" + partition);
            case 10 -> unset(ObjectKind.QUEUE, queue, "default_partition");
            case 11, 12 ->
                new Call.AlterJob(
                        jobs.isEmpty() ? "0" : jobs.get(random.nextInt(jobs.size())), Map.of("partition", partition));
            default ->
                Workload.manage(
                        Verb.CREATE, ObjectKind.SCHED, "s" + partition, "partition=" + partition, "scheduling=true");
        };
    }

    /** The nodes that they wait for are about to leave. */
    private static void deleteJobsThatAskForAPartition(SimulatedCluster cluster, Checks checks) {
        checks.unfinished().stream()
                .filter(job -> job.get("partition").isPresent()
                        && job.get("job_state").orElseThrow().equals("Q"))
                .forEach(job -> cluster.request(ROOT, new Call.DeleteJob(job.name(), false, false)));
    }

    /** Puts all queues, and the nodes that are idle, back in the default partition. True once all nodes are. */
    private static boolean reunite(SimulatedCluster cluster) {
        cluster.request(ROOT, unset(ObjectKind.SERVER, "", "default_partition"));
        Stream.of("workq", "small")
                .flatMap(queue -> Stream.of("partition", "default_partition")
                        .map(setting -> unset(ObjectKind.QUEUE, queue, setting)))
                .forEach(call -> cluster.request(ROOT, call));
        HOSTS.forEach(host -> cluster.request(ROOT, unset(ObjectKind.NODE, host, "partition")));
        cluster.settle();
        return cluster.truth().nodes().stream()
                .noneMatch(node -> node.attributes().containsKey("partition"));
    }

    private static Call unset(ObjectKind kind, String name, String attribute) {
        return new Call.Manage(Verb.SET, kind, name, List.of(Setting.unset(attribute)));
    }
}
