package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/**
 * Holds whole clusters to the estimates that users are shown. Jobs come and end one at a time, each before its
 * walltime. {@code -Dseeds} and {@code -DfirstSeed} choose the seeds.
 */
class BackfillHarnessTest {
    private static final List<String> HOSTS = List.of("n1", "n2", "n3", "n4");
    private static final int JOBS = 30;

    private final Map<RunId, Instant> ends = new LinkedHashMap<>();
    private final Map<RunId, String> hosts = new HashMap<>();
    private final Map<Long, Integer> runTimes = new HashMap<>();
    private Random random;
    private SimulatedCluster cluster;

    static LongStream seeds() {
        return DeterministicClusterTest.seeds();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noTopJobIsDelayedByBackfill(long seed) {
        start(seed, 1 + (int) (seed % 3));
        int promisesKept = 0;
        while (runTimes.size() < JOBS || !ends.isEmpty()) {
            SortedMap<Long, Long> before = estimates();
            submitOrEndOneJob();
            promisesKept += checkPromises(before, noteStarts());
        }

        assertThat(new Checks(cluster).unfinished()).isEmpty();
        assertThat(promisesKept).isPositive();
        new Checks(cluster).replayEqualsLiveState();
    }

    @Test
    void anEstimateIsShownAndFollowsAnAlteredWalltime() {
        start(1, 1);
        String running = submit(Map.of("select", "4:ncpus=4", "walltime", "100"));
        submit(Map.of("select", "2:ncpus=4", "walltime", "100"));
        long now = cluster.now().getEpochSecond();

        assertThat(waiting().get(0).get("estimated.exec_vnode")).contains("(n1:ncpus=4)+(n2:ncpus=4)");
        assertThat(estimates().values()).containsExactly(now + 100);
        cluster.complete(SimulatedCluster.ROOT, new Call.AlterJob(running, Map.of("Resource_List.walltime", "500")));
        assertThat(estimates().values()).containsExactly(now + 500);
    }

    /** A top job may lose its time only to one that goes before it, and that has come forward. */
    private int checkPromises(SortedMap<Long, Long> before, Set<Long> started) {
        SortedMap<Long, Long> after = estimates();
        int kept = 0;
        for (Map.Entry<Long, Long> promise : before.entrySet()) {
            Long job = promise.getKey();
            Long start = started.contains(job) ? Long.valueOf(cluster.now().getEpochSecond()) : after.get(job);
            assertThat(start).as("the start of job %d", job).isLessThanOrEqualTo(promise.getValue());
            kept++;
            if (start < promise.getValue()) {
                break;
            }
        }
        return kept;
    }

    private void start(long seed, int depth) {
        random = new Random(seed);
        cluster = new SimulatedCluster(random);
        for (String host : HOSTS) {
            new FakeAgent(host, cluster, random, new Starts()).connect();
            cluster.settle();
        }
        new Workload(cluster, random, new Starts(), HOSTS).configure();
        cluster.complete(
                SimulatedCluster.ROOT,
                Workload.manage(
                        Verb.SET, ObjectKind.SCHED, "default", "strict_ordering=true", "backfill_depth=" + depth));
    }

    private void submitOrEndOneJob() {
        Instant arrival = cluster.now().plusSeconds(random.nextInt(20));
        Optional<RunId> ending = ends.keySet().stream()
                .min(Comparator.comparing(ends::get))
                .filter(run -> runTimes.size() == JOBS || !ends.get(run).isAfter(arrival));
        cluster.pass(Duration.between(cluster.now(), ending.map(ends::remove).orElse(arrival)));
        if (ending.isPresent()) {
            RunId run = ending.get();
            RunEnd end = new RunEnd(run, RunEnd.Outcome.EXITED, 0, cluster.now(), Usage.NONE, true, "");
            cluster.report(Address.job(run.job().number()), new JobCommand.EndRun(hosts.get(run), end));
            cluster.settle();
        } else {
            int runTime = 1 + random.nextInt(120);
            int walltime = runTime + 1 + (random.nextBoolean() ? 0 : random.nextInt(120));
            runTimes.put(number(submit(anyRequest(walltime))), runTime);
        }
    }

    private Map<String, String> anyRequest(int walltime) {
        return Map.of(
                "select",
                        pick(
                                "1:ncpus=1",
                                "1:ncpus=2",
                                "1:ncpus=1:ngpus=1",
                                "2:ncpus=3:mem=6gb",
                                "3:ncpus=2",
                                "4:ncpus=4",
                                "1:ncpus=3+1:ncpus=1:ngpus=2"),
                "place", pick("free", "free", "scatter", "excl"),
                "licences", pick("0", "0", "0", "1", "3"),
                "walltime", Integer.toString(walltime));
    }

    private String submit(Map<String, String> request) {
        Submission job = new Submission(
                Map.of(), List.of(request), new byte[0], List.of("/bin/true"), Map.of("PBS_O_WORKDIR", "/"), "");
        return cluster.complete(SimulatedCluster.ROOT, new Call.SubmitJob(job));
    }

    /** The jobs that have started since the last call. */
    private Set<Long> noteStarts() {
        Set<Long> started = new HashSet<>();
        for (String host : HOSTS) {
            for (ListedRun run : cluster.gateway().runsOf(host).runs()) {
                long job = run.id().job().number();
                if (hosts.putIfAbsent(run.id(), host) == null) {
                    ends.put(run.id(), cluster.now().plusSeconds(runTimes.get(job)));
                    started.add(job);
                }
            }
        }
        return started;
    }

    private SortedMap<Long, Long> estimates() {
        SortedMap<Long, Long> estimates = new TreeMap<>();
        waiting()
                .forEach(job -> job.get("estimated.start_time")
                        .ifPresent(time -> estimates.put(number(job.name()), Long.valueOf(time))));
        return estimates;
    }

    private List<Status> waiting() {
        Query query =
                Query.all(ObjectKind.JOB).where(Criterion.is("job_state", "Q")).showing(List.of("estimated"));
        return cluster.truth().query(query, SimulatedCluster.ROOT).orThrow();
    }

    private static long number(String id) {
        return Long.parseLong(id.substring(0, id.indexOf('.')));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
