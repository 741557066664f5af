package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs whole clusters from seeds. {@code -Dseeds=1000} tries more of them, and {@code -DfirstSeed=N -Dseeds=1} repeats
 * one.
 */
class DeterministicClusterTest {
    private static final List<String> HOSTS = List.of("n1", "n2", "n3");
    private static final int BUSY_SECONDS = 120;
    private static final int MOST_DRAINING_ROUNDS = 1000;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyJobEndsAndNoneRunsTwice(long seed) {
        Random random = new Random(seed);
        SimulatedCluster cluster = new SimulatedCluster(random);
        Starts starts = new Starts();
        Checks checks = new Checks(cluster);
        Workload workload = new Workload(cluster, random, starts, HOSTS);
        List<FakeAgent> agents = HOSTS.stream()
                .map(host -> new FakeAgent(host, cluster, random, starts))
                .toList();
        agents.forEach(FakeAgent::connect);
        workload.configure();
        FakeRunJobHook hook = new FakeRunJobHook(cluster, random);
        if (seed % 3 == 0) {
            hook.enable();
        }

        for (int second = 0; second < BUSY_SECONDS; second++) {
            workload.act();
            hook.judge();
            agents.forEach(agent -> agent.converge(true));
            disturb(agents.get(random.nextInt(agents.size())), random);
            for (int steps = random.nextInt(60); steps > 0; steps--) {
                cluster.step();
                checks.nothingIsOvercommitted();
            }
            checks.queuedLimitHolds();
            cluster.pass(Duration.ofSeconds(1));
        }
        cluster.settle();
        checks.replayEqualsLiveState();
        hook.remove();
        drain(cluster, workload, agents, checks);

        assertThat(checks.unfinished()).isEmpty();
        assertThat(workload.requests())
                .allMatch(request -> cluster.answer(request).isPresent(), "is answered");
        assertThat(starts.count()).isPositive();
        starts.checkNoneIsRepeated(cluster);
        checks.historyHoldsExactly(workload.acceptedJobs());
        checks.replayEqualsLiveState();
        checks.everythingWasGivenBack(HOSTS);
    }

    private static void disturb(FakeAgent agent, Random random) {
        int dice = random.nextInt(200);
        if (dice < 2) {
            agent.fallSilent();
        } else if (dice < 3) {
            agent.loseSpool();
        } else if (dice < 20) {
            agent.connect();
        }
    }

    private static void drain(SimulatedCluster cluster, Workload workload, List<FakeAgent> agents, Checks checks) {
        agents.forEach(FakeAgent::connect);
        cluster.settle();
        workload.openEverything();
        cluster.settle();
        for (int round = 0; round < MOST_DRAINING_ROUNDS && !checks.unfinished().isEmpty(); round++) {
            agents.forEach(agent -> agent.converge(false));
            cluster.pass(Duration.ofSeconds(10));
            cluster.settle();
            checks.nothingIsOvercommitted();
        }
    }
}
