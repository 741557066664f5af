package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.SimulatedCluster.ROOT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.provision.ChangeRow;
import org.millrace.schemas.provision.SlotRow;

/**
 * Jobs that ask for values in two partitions, while users change their minds and hooks, hosts and servers fail.
 * {@code -Dseeds} and {@code -DfirstSeed} choose the seeds.
 */
class RandomProvisioningTest {
    private static final List<String> HOSTS = PartitionedSite.HOSTS;
    private static final int BUSY_SECONDS = 120;
    private static final int MOST_DRAINING_ROUNDS = 3000;
    private static final List<String> SELECTS = List.of(
            "1:ncpus=2",
            "1:aoe=rhel",
            "1:ncpus=4:aoe=sles",
            "1:ncpus=2:aoe=rhel:bios=cache",
            "1:bios=flat+1:bios=cache",
            "2:ncpus=3:aoe=sles:bios=flat",
            "1:aoe=rhel+1:ncpus=4",
            "2:eoe=low",
            "1:eoe=high:bios=flat");

    private final List<String> submissions = new ArrayList<>();
    private Random random;
    private SimulatedCluster cluster;
    private Starts starts;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 8));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void scriptsGetTheirValuesNoVnodeChangesUnderAJobAndTheCapHolds(long seed) {
        random = new Random(seed);
        cluster = new SimulatedCluster(random);
        starts = new Starts();
        List<FakeAgent> agents = HOSTS.stream()
                .map(host -> new FakeAgent(host, cluster, random, starts))
                .toList();
        agents.forEach(FakeAgent::connect);
        cluster.settle();
        int cap = 1 + (int) (seed % 2);
        configure(cap);
        FakeMachines machines = new FakeMachines(cluster, random, agents);
        ProvisioningChecks provisioning = new ProvisioningChecks(cluster, machines, cap);
        Checks checks = new Checks(cluster);
        Stream.of("workq", "q1")
                .forEach(queue -> submit(Map.of("queue", queue), List.of(Map.of("select", "2:ncpus=4:aoe=rhel"))));
        cluster.settle();

        for (int second = 0; second < BUSY_SECONDS; second++) {
            act();
            if (random.nextInt(25) == 0) {
                machines.killServer();
            }
            agents.forEach(agent -> agent.converge(true));
            for (int steps = 40 + random.nextInt(160); steps > 0; steps--) {
                cluster.step();
                if (steps % 40 == 0) {
                    machines.work();
                }
            }
            cluster.pass(Duration.ofSeconds(1));
        }
        drain(machines, agents, checks);

        assertThat(checks.unfinished()).isEmpty();
        assertThat(cluster.truth().nodeIndex().provisions()).isEmpty();
        assertThat(cluster.truth().rows(ShardId.ADMISSION).values()).noneMatch(SlotRow.class::isInstance);
        assertThat(cluster.shards()).flatMap(shard -> shard.rows().values()).noneMatch(ChangeRow.class::isInstance);
        provisioning.somethingWasAtStake();
        starts.checkNoneIsRepeated(cluster);
        checks.replayEqualsLiveState();
    }

    private void configure(int cap) {
        create(ObjectKind.RESOURCE, "bios", "type=string_array", "flag=h", "provision=true", "provision_time=4");
        set(ObjectKind.RESOURCE, "aoe", "provision_time=2");
        set(ObjectKind.SERVER, "", "max_concurrent_provision=" + cap);
        create(ObjectKind.HOOK, "fw", "event=provision", "script=cGFzcwo=", "provision_resources=bios", "alarm=12");
        create(ObjectKind.HOOK, "rest", "event=provision", "script=cGFzcwo=", "provision_resources=*", "alarm=12");
        create(ObjectKind.SCHED, "s1", "partition=P1", "scheduling=true");
        create(ObjectKind.QUEUE, "q1", "queue_type=e", "enabled=t", "started=t", "partition=P1");
        create(ObjectKind.QUEUE, "fast", "queue_type=e", "enabled=t", "started=t", "priority=200");
        for (String sched : List.of("default", "s1")) {
            set(
                    ObjectKind.SCHED,
                    sched,
                    "strict_ordering=" + random.nextBoolean(),
                    "provision_policy=" + pick(List.of("avoid_provision", "aggressive_provision")));
        }
        HOSTS.forEach(host -> set(
                ObjectKind.NODE,
                host,
                "provision_enable=true",
                "resources_available.aoe=rhel,sles",
                "resources_available.bios=flat,cache",
                "resources_available.eoe=low,high"));
        Stream.of("n3", "n4").forEach(host -> set(ObjectKind.NODE, host, "partition=P1"));
    }

    private void create(ObjectKind kind, String name, String... settings) {
        cluster.complete(ROOT, Workload.manage(Verb.CREATE, kind, name, settings));
    }

    private void set(ObjectKind kind, String name, String... settings) {
        cluster.complete(ROOT, Workload.manage(Verb.SET, kind, name, settings));
    }

    private void act() {
        int dice = random.nextInt(100);
        if (dice < 25) {
            submitAny();
        } else if (dice < 70) {
            List<Status> jobs = new Checks(cluster).unfinished();
            if (!jobs.isEmpty()) {
                cluster.request(ROOT, changeTo(pick(jobs).name()));
            }
        } else {
            cluster.request(ROOT, Workload.manage(Verb.SET, ObjectKind.NODE, pick(HOSTS), "state=free"));
        }
    }

    private void submitAny() {
        Map<String, String> attributes = new TreeMap<>(Map.of("queue", pick(List.of("workq", "q1", "q1", "fast"))));
        if (random.nextInt(6) == 0) {
            attributes.put("array_indices_submitted", "1-3");
        }
        submit(
                attributes,
                Stream.generate(() -> Map.of("select", pick(SELECTS), "walltime", "30"))
                        .limit(1 + random.nextInt(2))
                        .toList());
    }

    private void submit(Map<String, String> attributes, List<Map<String, String>> requests) {
        submissions.add(cluster.request(ROOT, ProvisioningSite.submission(attributes, requests)));
    }

    private Call changeTo(String job) {
        return switch (random.nextInt(12)) {
            case 0 -> new Call.DeleteJob(job, random.nextBoolean(), false);
            case 1 -> new Call.HoldJob(job, "u");
            case 2, 3 -> new Call.ReleaseJob(job, "us");
            case 4 -> new Call.SignalJob(job, "suspend");
            case 5, 6 -> new Call.SignalJob(job, "resume");
            case 7 -> new Call.RunJob(job, null);
            case 9, 10 -> new Call.RunJob(job, "(" + pick(HOSTS) + ":ncpus=1)+(" + pick(HOSTS) + ":ncpus=1)");
            case 8 -> new Call.AlterJob(job, Map.of("Resource_List.select", pick(SELECTS)));
            default -> {
                starts.rerunRequested(JobRef.parse(job, server -> true).number());
                yield new Call.RerunJob(job, false);
            }
        };
    }

    /** Undoes whatever could keep a job waiting for ever, until all have run. */
    private void drain(FakeMachines machines, List<FakeAgent> agents, Checks checks) {
        machines.stopFailing();
        for (int round = 0; round < MOST_DRAINING_ROUNDS && !isIdle(checks); round++) {
            if (round % 10 == 0) {
                openEverything(checks);
            }
            agents.forEach(agent -> agent.converge(false));
            for (int turn = 0; turn < 3; turn++) {
                cluster.settle();
                machines.work();
            }
            cluster.pass(Duration.ofSeconds(3));
        }
        cluster.settle();
        assertThat(submissions)
                .allMatch(request -> cluster.answer(request).orElseThrow().code() == 0, "was accepted");
    }

    private boolean isIdle(Checks checks) {
        cluster.settle();
        return checks.unfinished().isEmpty()
                && cluster.truth().nodeIndex().provisions().isEmpty();
    }

    private void openEverything(Checks checks) {
        HOSTS.forEach(host -> cluster.request(ROOT, Workload.manage(Verb.SET, ObjectKind.NODE, host, "state=free")));
        for (Status job : checks.unfinished()) {
            if (job.get("substate").equals(Optional.of("43"))) {
                cluster.request(ROOT, new Call.SignalJob(job.name(), "resume"));
            }
            if (!job.get("Hold_Types").orElse("n").equals("n")) {
                cluster.request(ROOT, new Call.ReleaseJob(job.name(), "us"));
            }
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
