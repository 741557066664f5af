package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;

class SortedOrderTest {
    private final SchedulerRig rig = new SchedulerRig(4);

    @BeforeEach
    void holdJobsBack() {
        rig.restartBeforeEveryStep();
        rig.server("scheduling=False");
    }

    private void sched(String name, String value) {
        rig.configure(new ConfigObject(ObjectKind.SCHED, "default", 0, new TreeMap<>(Map.of(name, value))));
    }

    private JobId offer(long number, int priority, Instant since, String request) {
        return rig.offer(
                new Candidate(
                        JobId.of(number),
                        1,
                        Samples.holder("workq", "alice"),
                        number,
                        priority,
                        since,
                        List.of(Samples.request(request))),
                1);
    }

    @Test
    void theHighestFormulaGoesFirstEvenAmongEqualRequests() {
        JobId small = offer(1, 0, Instant.EPOCH, "ncpus=1");
        JobId large = offer(2, 0, Instant.EPOCH, "ncpus=4");
        JobId boosted = offer(3, 1, Instant.EPOCH, "ncpus=1");

        rig.server("job_sort_formula=ncpus+10*job_priority");

        assertThat(rig.started()).containsExactly(boosted, large, small);
    }

    @Test
    void aDivisionByZeroMovesOnlyThatJob() {
        JobId faulty = rig.submit("ncpus=1");
        JobId slow = rig.submit("ncpus=1 walltime=100");
        JobId quick = rig.submit("ncpus=1 walltime=10");

        rig.server("job_sort_formula=1/walltime");

        assertThat(rig.started()).containsExactly(quick, slow, faulty);
    }

    @Test
    void waitingCountsFromWhenAJobBecameEligible() {
        JobId released = offer(1, 0, Instant.ofEpochSecond(90), "ncpus=1");
        JobId old = offer(2, 0, Instant.EPOCH, "ncpus=1");
        JobId large = offer(3, 0, Instant.ofEpochSecond(95), "ncpus=2");
        rig.pass(100);

        rig.server("eligible_time_enable=True job_sort_formula=eligible_time+20*ncpus");

        assertThat(rig.started()).containsExactly(old, large, released);
    }

    @Test
    void laterKeysBreakTies() {
        sched("job_sort_key", "ncpus HIGH,walltime LOW");
        JobId small = rig.submit("ncpus=1 walltime=1");
        JobId slow = rig.submit("ncpus=2 walltime=100");
        JobId quick = rig.submit("ncpus=2 walltime=10");

        rig.server("");

        assertThat(rig.started()).containsExactly(quick, slow, small);
    }

    @Test
    void eachRequestHasItsOwnRankButNeverPassesAnEarlierOneOfItsJob() {
        sched("job_sort_key", "ncpus HIGH");
        JobId hugeOrSmall = rig.submit("ncpus=64", "ncpus=1");
        JobId smallOrLarge = rig.submit("ncpus=2", "ncpus=4");
        JobId middling = rig.submit("ncpus=3");
        JobId large = rig.submit("ncpus=4");

        rig.server("");

        assertThat(rig.started()).containsExactly(large, middling, smallOrLarge, hugeOrSmall);
        assertThat(rig.allocations(smallOrLarge))
                .extracting(Allocation::request)
                .containsExactly(0);
    }

    @Test
    void queuePriorityCountsOnlyByQueue() {
        sched("by_queue", "False");
        rig.queue("high", "Priority=100");
        JobId first = rig.submit("ncpus=1");
        JobId second = rig.submit(Samples.holder("high", "bob"), "ncpus=1");

        rig.server("");

        assertThat(rig.started()).containsExactly(first, second);
    }

    @Test
    void equalQueuesTakeTurnsEvenWithinAnArray() {
        sched("round_robin", "True");
        rig.queue("also", "");
        JobId array = rig.submitArray(2, "ncpus=1");
        JobId first = rig.submit(Samples.holder("also", "bob"), "ncpus=1");
        JobId second = rig.submit(Samples.holder("also", "bob"), "ncpus=1");

        rig.server("");

        assertThat(rig.started()).containsExactly(array, first, array, second);
    }

    @Test
    void aUserOverASoftLimitGoesLastButStillRuns() {
        for (String limit : List.of(
                "max_run_soft=[u:PBS_GENERIC=1]",
                "max_run_res_soft.ncpus=[u:alice=1]",
                "max_user_run_soft=1",
                "max_user_res_soft.ncpus=1")) {
            SchedulerRig site = new SchedulerRig(1);
            site.server("scheduling=False");
            List<JobId> alices =
                    Stream.generate(() -> site.submit("ncpus=1")).limit(3).toList();
            JobId bobs = site.submit(Samples.holder("workq", "bob"), "ncpus=1");

            site.server(limit);

            assertThat(site.started()).containsExactly(alices.get(0), alices.get(1), bobs, alices.get(2));
        }
    }

    @Test
    void theTopJobIsTheFirstInSortedOrder() {
        rig.server("job_sort_formula=ncpus");
        sched("strict_ordering", "True");
        rig.submit("select=4:ncpus=4 walltime=100");
        rig.submit("ncpus=1 walltime=100");
        JobId large = rig.submit("ncpus=4 walltime=100");

        assertThat(rig.state().topJobs().all()).extracting(TopJob::job).containsExactly(large);
    }

    @Test
    void nodesAreSortedByWhatTheyHaveOrHaveLeft() {
        rig.server("");
        rig.put(Samples.node("n3", "ncpus=5 mem=8gb"));
        sched("node_sort_key", "ncpus HIGH");
        assertThat(rig.fate(rig.submit("ncpus=2"))).isEqualTo("(n3:ncpus=2)");

        sched("node_sort_key", "ncpus HIGH unused");
        assertThat(rig.allocations(rig.submitArray(3, "ncpus=1")))
                .extracting(Allocation::execVnode)
                .containsExactly("(n1:ncpus=1)", "(n2:ncpus=1)", "(n4:ncpus=1)");
    }

    @Test
    void nodesThatSortAlikeMayTakeTurns() {
        rig.server("");
        sched("smp_cluster_dist", "round_robin");

        assertThat(rig.allocations(rig.submitArray(6, "ncpus=1")))
                .extracting(allocation -> allocation.slots().get(0).vnode())
                .containsExactly("n1", "n2", "n3", "n4", "n1", "n2");
    }

    @Test
    void jobsTakeNoMoreThanAScriptHasFound() {
        rig.server("");
        sched("server_dyn_res", "seats !/bin/count");
        JobId first = rig.submit("seats=2");
        JobId second = rig.submit("seats=2");
        assertThat(rig.started()).isEmpty();

        rig.send(new DynamicCommand.ReportResources(Samples.pairs("seats=3")));
        rig.pass(2);
        assertThat(rig.started()).containsExactly(first);
        assertThat(rig.fate(second)).endsWith("server resource: seats (R: 2 A: 1 T: 3)");

        rig.send(new DynamicCommand.ReportResources(Samples.pairs("seats=many")));
        assertThat(rig.started()).containsExactly(first);
        rig.send(new DynamicCommand.ReportResources(Samples.pairs("seats=2")));
        assertThat(rig.started()).containsExactly(first, second);
    }
}
