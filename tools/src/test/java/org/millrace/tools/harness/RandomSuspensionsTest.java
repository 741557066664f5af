package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.pool.PoolRow;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.suspension.PreemptionRow;
import org.millrace.schemas.suspension.WatchRow;

/** Suspends, resumes, preempts, deletes and requeues at random, while the list changes. {@code -Dseeds=1000} tries more. */
class RandomSuspensionsTest {
    private static final List<String> HOSTS = List.of("n1", "n2", "n3");
    private static final int LICENCES = 3;
    private static final int BUSY_SECONDS = 100;

    private Random random;
    private SimulatedCluster cluster;
    private final List<String> submissions = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 4));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void assignedIsAlwaysRunningPlusRetainedAndEndsAtZero(long seed) {
        random = new Random(seed);
        cluster = new SimulatedCluster(random);
        List<FakeAgent> agents = HOSTS.stream()
                .map(host -> new FakeAgent(host, cluster, random, new Starts()))
                .toList();
        agents.forEach(FakeAgent::connect);
        configure();
        Balance balance = new Balance(cluster, LICENCES);

        for (int second = 0; second < BUSY_SECONDS; second++) {
            act();
            act();
            agents.forEach(agent -> agent.converge(true));
            disturb(pick(agents));
            for (int steps = random.nextInt(120); steps > 0; steps--) {
                cluster.step();
                balance.check();
            }
            cluster.pass(Duration.ofSeconds(1));
        }
        drain(agents, balance);

        assertThat(events(JobEvent.Suspended.class)).isPositive();
        assertThat(events(JobEvent.Preempted.class)).isPositive();
        assertThat(requests).allMatch(request -> cluster.answer(request).isPresent(), "is answered");
        assertThat(balance.assigned()).isEmpty();
        assertThat(cluster.shards().stream().flatMap(shard -> shard.rows().values().stream()))
                .noneMatch(row -> row instanceof SchedulerRow.LedgerEntry
                        || row instanceof PoolRow.Grant
                        || row instanceof PreemptionRow
                        || row instanceof WatchRow);
        new Checks(cluster).replayEqualsLiveState();
    }

    private void configure() {
        cluster.settle();
        Stream.of(
                        Workload.manage(Verb.CREATE, ObjectKind.RESOURCE, "lic", "type=long", "flag=q"),
                        Workload.manage(
                                Verb.SET,
                                ObjectKind.SERVER,
                                "",
                                "resources_available.lic=" + LICENCES,
                                "node_fail_requeue=15",
                                "max_run_soft=[u:PBS_GENERIC=3]"),
                        Workload.manage(Verb.CREATE, ObjectKind.SCHED, "side", "partition=side", "scheduling=true"),
                        Workload.manage(Verb.SET, ObjectKind.NODE, "n3", "partition=side"),
                        queue("fast", "priority=200"),
                        queue("faster", "priority=300"),
                        queue("side", "partition=side"))
                .forEach(call -> cluster.complete(SimulatedCluster.ROOT, call));
    }

    private static Call queue(String name, String setting) {
        return Workload.manage(Verb.CREATE, ObjectKind.QUEUE, name, "queue_type=e", "enabled=t", "started=t", setting);
    }

    private void act() {
        int dice = random.nextInt(100);
        if (dice < 25 || submissions.isEmpty()) {
            submissions.add(cluster.request(pick(List.of(SuspensionSite.ALICE, SuspensionSite.BOB)), newJob()));
        } else if (dice < 90) {
            anyJob().ifPresent(job -> requests.add(cluster.request(SimulatedCluster.ROOT, changeTo(job))));
        } else {
            requests.add(cluster.request(SimulatedCluster.ROOT, newSetting()));
        }
    }

    private Call newJob() {
        String queue = pick(List.of("workq", "workq", "workq", "fast", "fast", "faster", "side"));
        Map<String, String> attributes = new TreeMap<>(Map.of("queue", queue));
        if (random.nextInt(6) == 0) {
            attributes.put("array_indices_submitted", "1-3");
        } else if (random.nextInt(4) == 0) {
            attributes.put("Rerunable", "False");
        }
        Map<String, String> resources = Map.of(
                "select",
                        pick(List.of(
                                "1:ncpus=1",
                                "1:ncpus=2:mem=2gb",
                                "1:ncpus=3:mem=5gb",
                                "2:ncpus=2:mem=1gb",
                                "1:ngpus=1",
                                "1:ngpus=2:mem=1gb")),
                "place", pick(List.of("free", "free", "free", "excl")),
                "lic", pick(List.of("0", "0", "1", "2")),
                "walltime", pick(List.of("20", "600")));
        return SuspensionSite.submission(attributes, List.of(resources));
    }

    private Call changeTo(String job) {
        return pick(List.of(
                new Call.SignalJob(job, "suspend"),
                new Call.SignalJob(job, "resume"),
                new Call.SignalJob(job, "resume"),
                new Call.SignalJob(job, "admin-suspend"),
                new Call.SignalJob(job, "admin-resume"),
                new Call.SignalJob(job, "admin-resume"),
                new Call.DeleteJob(job, random.nextInt(4) == 0, false),
                new Call.RerunJob(job, random.nextInt(4) == 0),
                new Call.PreemptJobs(List.of(job, anyJob().orElse(job))),
                new Call.ReleaseNodes(job, List.of()),
                new Call.AlterJob(job, Map.of("Resource_List.walltime", "300"))));
    }

    private Call newSetting() {
        if (random.nextBoolean()) {
            return Workload.manage(
                    Verb.SET,
                    ObjectKind.SERVER,
                    "",
                    ReleaseList.ATTRIBUTE + "=" + pick(List.of("", "ncpus", "ncpus,mem", "ncpus,ngpus,lic", "lic")));
        }
        return Workload.manage(
                Verb.SET,
                ObjectKind.SCHED,
                "default",
                pick(List.of(
                        "preempt_order=S",
                        "preempt_order=RS",
                        "preempt_order=S 50 D",
                        "strict_ordering=true",
                        "strict_ordering=false",
                        "sched_preempt_enforce_resumption=true",
                        "preempt_prio=express_queue,normal_jobs,server_softlimits")));
    }

    /** Mostly one that has a run. */
    private Optional<String> anyJob() {
        List<String> started = jobsIn("RSB");
        return started.isEmpty() || random.nextInt(5) == 0
                ? cluster.answer(pick(submissions))
                        .filter(answer -> answer.code() == 0)
                        .map(Answer::text)
                : Optional.of(pick(started));
    }

    private List<String> jobsIn(String states) {
        Query query = Query.all(ObjectKind.JOB)
                .with(Query.Option.SUBJOBS)
                .where(Criterion.is("job_state", states))
                .showing(List.of("job_state"));
        return cluster.truth().query(query, SimulatedCluster.ROOT).orThrow().stream()
                .map(Status::name)
                .toList();
    }

    private void disturb(FakeAgent agent) {
        int dice = random.nextInt(200);
        if (dice < 2) {
            agent.fallSilent();
        } else if (dice < 3) {
            agent.loseSpool();
        } else if (dice < 30) {
            agent.connect();
        }
    }

    /** Nothing is deleted here, so a job that is stuck fails the test. */
    private void drain(List<FakeAgent> agents, Balance balance) {
        agents.forEach(FakeAgent::connect);
        for (int round = 0; round < 500 && !jobsIn("QRSEB").isEmpty(); round++) {
            for (String job : jobsIn("S")) {
                cluster.request(
                        SimulatedCluster.ROOT, new Call.SignalJob(job, pick(List.of("resume", "admin-resume"))));
            }
            cluster.settle();
            agents.forEach(agent -> agent.converge(false));
            cluster.settle();
            balance.checkLedger();
            cluster.pass(Duration.ofSeconds(10));
        }
        assertThat(jobsIn("QRSEB")).isEmpty();
        cluster.pass(Duration.ofMinutes(1));
        cluster.settle();
    }

    private long events(Class<?> type) {
        return cluster.shards().stream()
                .flatMap(shard -> shard.events().stream())
                .filter(record -> type.isInstance(record.event()))
                .count();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
