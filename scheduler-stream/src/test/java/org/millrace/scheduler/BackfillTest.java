package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.SchedulerCommand;

class BackfillTest {
    private static final String CONFLICT = "Not Running: Job would conflict with reservation or top job";

    private final SchedulerRig rig = new SchedulerRig(4);

    @BeforeEach
    void strictOrdering() {
        rig.restartBeforeEveryStep();
        sched("");
    }

    @Test
    void onlyAJobThatEndsInTimeOvertakesTheTopJob() {
        JobId first = rig.submit("select=3:ncpus=4 walltime=3600");
        JobId top = rig.submit("select=4:ncpus=4 walltime=3600");
        JobId tooLong = rig.submit("select=1:ncpus=2 walltime=3601");
        JobId filler = rig.submit("select=1:ncpus=2 walltime=3600");

        assertThat(rig.started()).containsExactly(first, filler);
        assertThat(rig.fate(tooLong)).isEqualTo(CONFLICT);
        assertThat(estimate(top)).isEqualTo("3600 (n1:ncpus=4)+(n2:ncpus=4)+(n3:ncpus=4)+(n4:ncpus=4)");

        rig.end(first);
        rig.end(filler);
        assertThat(rig.started()).containsExactly(first, filler, top);
        assertThat(estimate(top)).isEmpty();
        assertThat(estimate(tooLong)).isEqualTo("3600 (n1:ncpus=2)");
    }

    @Test
    void aTopJobMovesToOtherVnodesButKeepsItsTime() {
        JobId early = rig.submit("select=1:ncpus=4 walltime=10");
        rig.submit("select=3:ncpus=4 walltime=100");
        rig.end(early);
        JobId top = rig.submit("select=3:ncpus=4 walltime=100");
        assertThat(estimate(top)).isEqualTo("100 (n1:ncpus=4)+(n2:ncpus=4)+(n3:ncpus=4)");

        JobId spare = rig.submit("select=1:ncpus=4 walltime=9000");

        assertThat(rig.fate(spare)).isEqualTo("(n1:ncpus=4)");
        assertThat(estimate(top)).isEqualTo("100 (n2:ncpus=4)+(n3:ncpus=4)+(n4:ncpus=4)");
    }

    @Test
    void theDepthCountsJobsEvenIfTheyAskAlike() {
        rig.server("backfill_depth=2");
        rig.submit("select=4:ncpus=4 walltime=100");
        List<JobId> waiting = Stream.generate(() -> rig.submit("select=4:ncpus=4 walltime=50"))
                .limit(3)
                .toList();

        assertThat(waiting).map(this::start).containsExactly("100", "150", "");
        sched("backfill_depth=3");
        assertThat(waiting).map(this::start).containsExactly("100", "150", "200");
        sched("strict_ordering=False");
        assertThat(waiting).map(this::start).containsExactly("", "", "");
    }

    @Test
    void withoutBackfillNothingOvertakesUntilTheJobAheadIsGone() {
        sched("backfill_depth=0");
        rig.submit("select=3:ncpus=4 walltime=100");
        JobId large = rig.submit("select=4:ncpus=4 walltime=100");
        JobId small = rig.submit("ncpus=1 walltime=1");

        assertThat(rig.fate(small)).isEqualTo("Not Running: Job would break strict sorted order");
        assertThat(estimate(large)).isEmpty();
        rig.send(new SchedulerCommand.Withdraw(large));
        assertThat(rig.fate(small)).isEqualTo("(n4:ncpus=1)");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aJobThatCannotBeWaitedForBlocksNobody(int depth) {
        sched("backfill_depth=" + depth);
        rig.queue("stopped", "started=False");
        rig.put(Samples.inState(Samples.node("n4", "ncpus=4 mem=8gb"), false, false));
        rig.submit("ncpus=64");
        rig.submit("select=4:ncpus=4");
        rig.submit(Samples.holder("stopped", "alice"), "select=3:ncpus=4");

        assertThat(rig.fate(rig.submit("ncpus=1"))).isEqualTo("(n1:ncpus=1)");
        assertThat(rig.state().topJobs().all()).isEmpty();
    }

    @Test
    void aTopJobBehindAnEndlessJobIsProtectedButShowsNoTime() {
        rig.submit("select=3:ncpus=4");
        JobId top = rig.submit("select=4:ncpus=4");

        assertThat(rig.fate(rig.submit("ncpus=1"))).isEqualTo(CONFLICT);
        assertThat(rig.fate(rig.submit("ncpus=1 walltime=999:00:00"))).isEqualTo("(n4:ncpus=1)");
        assertThat(estimate(top)).isEmpty();
    }

    @Test
    void anEstimateFollowsTheWalltimeOfARunningJob() {
        JobId running = rig.submit("select=3:ncpus=4 walltime=100");
        JobId top = rig.submit("select=4:ncpus=4 walltime=100");
        JobId filler = rig.submit("ncpus=1 walltime=200");
        rig.pass(10);

        rig.send(new SchedulerCommand.Retime(rig.allocations(running).get(0).id(), 500L));

        assertThat(start(top)).isEqualTo("500");
        assertThat(rig.started()).containsExactly(running, filler);
    }

    @Test
    void commentsAndEstimatesAskNothingOfAJobsShard() {
        JobId running = rig.submit("select=3:ncpus=4 walltime=100");
        JobId top = rig.submit("select=4:ncpus=4 walltime=100");
        rig.send(new SchedulerCommand.Retime(rig.allocations(running).get(0).id(), 500L));

        assertThat(rig.fate(top)).startsWith("Not Running");
        assertThat(start(top)).isEqualTo("500");
        assertThat(rig.sent(JobCommand.class)).singleElement().isInstanceOf(JobCommand.Start.class);
    }

    @Test
    void anUnchangedEstimateWritesNoEvent() {
        rig.submit("select=3:ncpus=4 walltime=100");
        rig.submit("select=4:ncpus=4 walltime=100");
        for (int filler = 0; filler < 5; filler++) {
            rig.pass(3);
            rig.end(rig.submit("ncpus=1 walltime=10"));
        }

        assertThat(rig.events())
                .map(EventRecord::event)
                .filteredOn(event ->
                        event instanceof BackfillEvent.Estimated || event instanceof BackfillEvent.EstimateDropped)
                .hasSize(1);
    }

    @Test
    void aPoolIsKeptForTheTopJob() {
        rig.server("resources_available.seats=3");
        rig.submit("seats=2 walltime=100");
        JobId top = rig.submit("seats=3 walltime=100");

        assertThat(start(top)).isEqualTo("100");
        assertThat(rig.fate(rig.submit("seats=1 walltime=101"))).isEqualTo(CONFLICT);
        assertThat(rig.fate(rig.submit("seats=1 walltime=100"))).startsWith("(n1:");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aJobThatWaitsForAScriptKeepsNoNodesIdle(int depth) {
        countSeatsByScript(depth, 1);
        JobId unlicensed = rig.submit("select=4:ncpus=4 seats=2 walltime=100");

        assertThat(rig.fate(rig.submit("ncpus=1 walltime=100"))).isEqualTo("(n1:ncpus=1)");
        assertThat(estimate(unlicensed)).isEmpty();
    }

    @Test
    void whatAScriptHasFoundIsKeptForTheTopJob() {
        countSeatsByScript(1, 3);
        rig.submit("select=3:ncpus=4 walltime=100");
        JobId top = rig.submit("select=2:ncpus=4 seats=2 walltime=100");

        assertThat(rig.fate(rig.submit("seats=2 walltime=50"))).isEqualTo(CONFLICT);
        assertThat(rig.fate(rig.submit("seats=1 walltime=101"))).startsWith("(n4:");
        assertThat(start(top)).isEqualTo("100");
    }

    private void countSeatsByScript(int depth, int seats) {
        SortedMap<String, String> settings = Samples.pairs("strict_ordering=True backfill_depth=" + depth);
        settings.put("server_dyn_res", "seats !/bin/count");
        rig.configure(new ConfigObject(ObjectKind.SCHED, "default", 0, settings));
        rig.send(new DynamicCommand.ReportResources(Samples.pairs("seats=" + seats)));
    }

    @Test
    void aRunLimitIsKeptForTheTopJob() {
        rig.server("max_run_res.ncpus=[u:PBS_GENERIC=4]");
        rig.submit("ncpus=2 walltime=100");
        JobId top = rig.submit("ncpus=4 walltime=100");

        assertThat(start(top)).isEqualTo("100");
        assertThat(rig.fate(rig.submit("ncpus=1 walltime=200"))).isEqualTo(CONFLICT);
        assertThat(rig.fate(rig.submit(Samples.holder("workq", "bob"), "ncpus=1 walltime=200")))
                .startsWith("(n");
    }

    @Test
    void aNewJobOfAHigherQueueTakesTheTopPlace() {
        rig.queue("high", "Priority=10");
        rig.submit("select=4:ncpus=4 walltime=100");
        JobId ordinary = rig.submit("select=4:ncpus=4 walltime=100");
        JobId favoured = rig.submit(Samples.holder("high", "alice"), "select=4:ncpus=4 walltime=100");

        assertThat(List.of(ordinary, favoured)).map(this::start).containsExactly("", "100");
    }

    @Test
    void anArrayIsOneTopJobWhileSubjobsWait() {
        JobId array = rig.submitArray(3, "select=3:ncpus=4 walltime=100");

        assertThat(rig.allocations(array)).hasSize(1);
        assertThat(start(array)).isEqualTo("100");
    }

    private void sched(String attributes) {
        rig.configure(Samples.object(ObjectKind.SCHED, "default", "strict_ordering=True " + attributes));
    }

    private String start(JobId job) {
        return estimate(job).replaceFirst(" .*", "");
    }

    private String estimate(JobId job) {
        return rig.state()
                .estimate(job, Instant.EPOCH)
                .map(top ->
                        top.start().getEpochSecond() + " " + top.allocation().execVnode())
                .orElse("");
    }
}
