package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.run.RunId;

class PreemptingTest extends SuspensionSite {
    private static final String ONE = "select=1:ncpus=1:host=n1";
    private static final String TWO = "select=1:ncpus=2:host=n1";
    private static final String FOUR = "select=1:ncpus=4:host=n1";

    private String[] running(int count, String select) {
        return IntStream.range(0, count).mapToObj(number -> running(select)).toArray(String[]::new);
    }

    @Test
    void anUrgentJobTakesTheProcessorsWhileTheMemoryStays() {
        list("ncpus");
        String low = running(LOW);
        String fast = urgent("select=1:ncpus=2:mem=1gb:host=n1");
        assertThat(states(low, fast) + job(low, "substate")).isEqualTo("SR45");
        assertThat(job(low, "resources_released")).isEqualTo("(n1:ncpus=4)");
        assertThat(assignedOn("n1")).isEqualTo("2 7340032kb");

        qdel(fast);
        assertThat(states(low) + job(low, "resources_released") + job(low, "resource_released_list.ncpus"))
                .isEqualTo("R");
        List<String> records = accounting(low);
        assertThat(records).extracting(record -> record.charAt(0)).containsExactly('Q', 'S', 'z', 'r');
        assertThat(records.get(2)).contains("resources_used.walltime=00:00:07", "resources_released=(n1:ncpus=4)");
    }

    @Test
    void nobodyIsSuspendedInVainAndRequeueingIsNeverAFallback() {
        list("ncpus");
        String low = running(LOW);
        String fast = urgent("select=1:ncpus=2:mem=4gb:host=n1");
        assertThat(states(low, fast)).isEqualTo("RQ");

        sched("preempt_order=R");
        assertThat(states(low, fast)).isEqualTo("QR");
    }

    @Test
    void victimsOnAllShardsMakeWayAndAllComeBack() {
        String[] low = running(16, "select=1:ncpus=1");
        String fast = urgent("select=4:ncpus=4");
        assertThat(states(low) + states(fast)).isEqualTo("S".repeat(16) + "R");

        qdel(fast);
        assertThat(states(low)).isEqualTo("R".repeat(16));
    }

    @ParameterizedTest
    @CsvSource({"min_time_since_start, RRSS", "max_time_since_start, SSRR"})
    void theSortDecidesWhoGoesFirst(String sort, String expected) {
        sched("preempt_sort=" + sort);
        String[] low = running(4, ONE);
        urgent(TWO);

        assertThat(states(low)).isEqualTo(expected);
    }

    @Test
    void noVictimIsToSpare() {
        String large = running("select=1:ncpus=3:host=n1");
        String small = running(ONE);
        String elsewhere = running("select=1:ncpus=4:host=n2");
        urgent("select=1:ncpus=3:host=n1");

        assertThat(states(large, small, elsewhere)).isEqualTo("SRR");
    }

    @Test
    void aHigherExpressQueuePreemptsALowerOneOnlyAfterTheNormalJobs() {
        site.createQueue("faster", "priority=300");
        String low = running(TWO);
        String fast = urgent(TWO);
        String faster = qsub("-queue=faster", TWO);
        assertThat(states(low, fast, faster, urgent(TWO))).isEqualTo("SRRQ");

        assertThat(states(qsub("-queue=faster", TWO), fast)).isEqualTo("RS");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"preempt_queue_prio=201", "preemptive_sched=false", "preempt_prio=normal_jobs", "preempt_order=C"
            })
    void settingsCanRulePreemptionOut(String setting) {
        sched(setting);

        assertThat(states(running(FOUR), urgent(ONE))).isEqualTo("RQ");
    }

    @Test
    void expressJobsGoFirstEvenIfQueuesDoNot() {
        sched("by_queue=false", "preempt_order=C");
        String low = running(FOUR);
        String earlier = qsub(FOUR);
        String fast = urgent(FOUR);
        qdel(low);

        assertThat(states(earlier, fast)).isEqualTo("QR");
    }

    @Test
    void eachVictimGetsTheFirstMethodThatItSupports() {
        sched("preempt_order=CRD");
        String rerunnable = running(ONE);
        String once = running(ONE, "-Rerunable=False");
        String altered = running(TWO);
        call(new Call.AlterJob(altered, Map.of("Rerunable", "False")));

        assertThat(states(urgent(FOUR), rerunnable, once, altered)).isEqualTo("RQFF");
    }

    @Test
    void theMethodFollowsThePartOfTheWalltimeThatIsLeft() {
        sched("preempt_order=R 50 S");
        String nearlyDone = running(ONE, "walltime=100");
        String young = running(ONE, "walltime=1000");
        String endless = running(TWO);
        pass(50);

        assertThat(states(urgent(FOUR), nearlyDone, young, endless)).isEqualTo("RSQQ");
    }

    @ParameterizedTest
    @CsvSource({
        "queue=scavenge, SRR",
        "Resource_List.software=fluent, RSR",
        "Resource_List.walltime=1:00:00, RRS",
        "'QUEUE=nosuch,queue=scavenge', SRR",
        "None, RRR"
    })
    void targetsNarrowTheChoice(String targets, String expected) {
        site.createQueue("scavenge", "priority=1");
        String[] low = {running(ONE, "-queue=scavenge"), running(ONE, "software=fluent"), running(ONE, "walltime=3600")
        };
        running(ONE);
        urgent(ONE, "preempt_targets=" + targets);

        assertThat(states(low)).isEqualTo(expected);
    }

    @Test
    void settingsAndTargetsThatCannotBeReadAreRefused() {
        Stream.of(
                        "preempt_order=X",
                        "preempt_order=S 50",
                        "preempt_order=SS",
                        "preempt_order=S 20 R 80 D",
                        "preempt_prio=starving_jobs",
                        "preempt_prio=fairshare+",
                        "preempt_sort=name")
                .forEach(setting -> assertRefused(15014, () -> sched(setting)));
        Stream.of(
                        "workq",
                        "None,queue=workq",
                        "Resource_List.nosuch=1",
                        "Resource_List.ncpus=x",
                        "Resource_List.select=1")
                .forEach(targets -> assertRefused(15014, () -> urgent("preempt_targets=" + targets)));
    }

    @Test
    void whoeverIsOverASoftLimitLosesJobsOnlyDownToIt() {
        sched("preempt_prio=express_queue, normal_jobs, server_softlimits");
        server("max_run_soft=[u:alice=2]");
        String[] alices = running(4, ONE);
        assertThat(states(qsub(BOB, "select=1:ncpus=3:host=n1")) + states(alices))
                .isEqualTo("QRRRR");

        assertThat(states(qsub(BOB, ONE), qsub(BOB, ONE), qsub(BOB, ONE)) + states(alices))
                .isEqualTo("RRQRRSS");
    }

    @Test
    void aJobThatWouldPassItsOwnSoftLimitPreemptsNobody() {
        sched("preempt_prio=normal_jobs, queue_softlimits");
        site.set(ObjectKind.QUEUE, "workq", "max_run_res_soft.ncpus=[u:PBS_GENERIC=1]");
        String greedy = running(FOUR);

        assertThat(states(qsub(BOB, TWO), greedy)).isEqualTo("QR");
        assertThat(states(qsub(BOB, ONE), greedy)).isEqualTo("RS");
    }

    @Test
    void whoeverIsOverTheirShareCanBePreempted() {
        sched("preempt_prio=normal_jobs, fairshare", "fairshare_tree=alice:root:1,bob:root:1");
        String alices = running(FOUR);
        String bobs = qsub(BOB, FOUR);
        assertThat(states(alices, bobs)).isEqualTo("RQ");

        pass(60);
        assertThat(states(alices, bobs)).isEqualTo("SR");
    }

    @Test
    void aJobIsPreemptedForItsLicencesOrItsPlaceUnderALimitOnlyIfThatFreesThem() {
        licences(1);
        list("ncpus");
        String holder = running("select=1:host=n2", "lic=1");
        String bystander = running("select=1:host=n3");
        String fast = urgent(ONE, "lic=1");
        assertThat(states(holder, bystander, fast)).isEqualTo("RRQ");

        list("ncpus,lic");
        assertThat(states(holder, bystander, fast)).isEqualTo("SRR");
        server("max_run=[o:PBS_ALL=2]");
        assertThat(states(urgent(ONE), bystander)).isEqualTo("RS");
    }

    @Test
    void anUrgentJobGetsTheGpusThatItsVictimHad() {
        running(2, "select=1:ngpus=1:host=n1");
        String fast = urgent("select=1:ngpus=1:host=n1");

        RunId run = new RunId(JobId.of(JobRef.parse(fast, any -> true).number()), 1);
        assertThat(cluster.truth()
                        .launchOf("n1", run)
                        .orElseThrow()
                        .allocation()
                        .slots()
                        .get(0)
                        .gpus())
                .containsExactly(1);
    }

    @Test
    void aJobPreemptsOnlyWhenAllItsRequestsHaveFailedAndThenForTheFirstThatItCan() {
        Function<List<String>, String> onAnyOf = hosts -> call(submission(
                Map.of("queue", "fast"),
                hosts.stream()
                        .map(host -> Map.of("select", "1:ncpus=4:host=" + host))
                        .toList()));
        String low = running(FOUR);
        assertThat(site.hostOf(onAnyOf.apply(List.of("n1", "n2"))) + states(low))
                .isEqualTo("n2R");

        String other = running("select=1:ncpus=4:host=n3");
        String second = onAnyOf.apply(List.of("n2", "n1", "n3"));
        assertThat(site.hostOf(second) + states(low, other)).isEqualTo("n1SR");
        qsig("suspend", second);
        qsig("resume", second);
        qdel(low);
        assertThat(site.hostOf(second) + states(second)).isEqualTo("n1R");
    }

    @Test
    void reservationsAreNeitherPreemptedNorOverrun() {
        String queue = ReservationSite.queueOf(reservations.reserve(2, 1000, "1:ncpus=4:host=n2"));
        reservations.reserve(200, 100, "1:ncpus=4:host=n1");
        pass(3);
        String inside = qsub(SimulatedCluster.ROOT, "-queue=" + queue, "select=1:ncpus=4");
        String low = running(FOUR, "walltime=100");

        assertThat(states(urgent("select=1:host=n2"), urgent(ONE, "walltime=500"), inside, low))
                .isEqualTo("QQRR");
        assertThat(states(urgent(ONE, "walltime=50"), low)).isEqualTo("RS");
    }
}
