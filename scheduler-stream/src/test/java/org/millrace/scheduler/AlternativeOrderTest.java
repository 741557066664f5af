package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** Where a job's several requests stand among those of others. */
class AlternativeOrderTest {
    private final SchedulerRig rig = new SchedulerRig(2);

    private void sched(String... settings) {
        SortedMap<String, String> all = Samples.pairs(String.join(" ", settings));
        all.replaceAll((name, value) -> value.replace('~', ' '));
        rig.configure(new ConfigObject(ObjectKind.SCHED, "default", 0, all));
    }

    /** Numbered from 1; 0 while it waits. */
    private int chosen(JobId job) {
        return rig.allocations(job).stream()
                .mapToInt(allocation -> allocation.request() + 1)
                .sum();
    }

    private void withoutScheduling(Runnable submissions) {
        rig.queue("workq", "started=False");
        submissions.run();
        rig.queue("workq", "");
        rig.settle();
    }

    @Test
    void aComparisonHoldsOnEveryVnodeOfAChunk() {
        rig.put(Samples.vnode("v3", "big", "ncpus=4 gen=3"));
        rig.put(Samples.vnode("v4", "big", "ncpus=4 gen=1"));
        rig.put(Samples.vnode("v5", "big", "ncpus=4 gen=4"));

        assertThat(rig.fate(rig.submit("select=1:ncpus=8:gen>2"))).isEqualTo("(v3:ncpus=4+v5:ncpus=4)");
    }

    @Test
    void aBetterRankedLaterOneStaysBehindTheEarlier() {
        sched("job_sort_formula=ncpus");
        withoutScheduling(() -> {
            rig.submit("select=1:ncpus=1:host=n1", "select=1:ncpus=4:host=n2");
            rig.submit("select=1:ncpus=3:host=n1");
        });

        assertThat(rig.started()).containsExactly(JobId.of(2), JobId.of(1));
        assertThat(chosen(JobId.of(1))).isEqualTo(1);
    }

    @Test
    void oneThatIsNotEligibleDragsNoLaterOneBack() {
        sched("job_sort_formula=ncpus");
        withoutScheduling(() -> {
            rig.submit("select=1:ncpus=9", "select=1:ncpus=1 alt_wait=600", "select=1:ncpus=4:host=n1");
            rig.submit("select=1:ncpus=3:host=n1");
        });

        assertThat(rig.started()).containsExactly(JobId.of(1));
        assertThat(chosen(JobId.of(1))).isEqualTo(3);
    }

    @Test
    void nothingIsHeldForOneThatIsNotEligible() {
        sched("strict_ordering=True");
        rig.submit("select=1:ncpus=4 walltime=1000");
        JobId patient = rig.submit("select=1:ncpus=9", "select=2:ncpus=4 alt_wait=100");

        assertThat(rig.state().topJobs().all()).isEmpty();
        assertThat(chosen(rig.submit("select=1:ncpus=1 walltime=5000"))).isEqualTo(1);
        rig.pass(100);
        assertThat(rig.state().topJobs().all()).map(TopJob::job).containsExactly(patient);
    }

    @Test
    void strictOrderHoldsOthersBackOnlyOnceAllHaveFailed() {
        sched("strict_ordering=True backfill_depth=0 job_sort_formula=ncpus");
        rig.submit("select=1:ncpus=4:host=n1");
        withoutScheduling(() -> {
            rig.submit("select=1:ncpus=4:host=n1", "select=1:ncpus=2:host=n1");
            rig.submit("select=1:ncpus=3");
            rig.submit("select=1:ncpus=1");
        });

        assertThat(rig.started()).containsExactly(JobId.of(1), JobId.of(3));
        assertThat(rig.fate(JobId.of(4))).contains("strict sorted order");
    }

    @Test
    void aTopJobTakesOneSlotForItsFirstThatCouldRunLater() {
        sched("strict_ordering=True backfill_depth=2");
        rig.submit("select=2:ncpus=4 walltime=100");
        JobId first = rig.submit("select=1:ncpus=9", "select=2:ncpus=4 walltime=10", "select=1:ncpus=1");
        JobId second = rig.submit("select=1:ncpus=1 walltime=10");

        assertThat(rig.state().topJobs().all())
                .map(top -> tuple(top.job(), top.allocation().request()))
                .containsExactly(tuple(first, 1), tuple(second, 0));
    }

    @Test
    void aTopJobThatStartsWithALaterOneLetsInThoseThatItHeldBack() {
        sched("strict_ordering=True job_sort_formula=ncpus");
        rig.submit("select=1:ncpus=4:host=n1 walltime=100");
        withoutScheduling(() -> {
            rig.submit("select=2:ncpus=4 walltime=10", "select=1:ncpus=1 walltime=10");
            rig.submit("select=1:ncpus=3 walltime=1000");
        });

        assertThat(List.of(chosen(JobId.of(2)), chosen(JobId.of(3)))).containsExactly(2, 1);
        assertThat(rig.state().topJobs().all()).isEmpty();
    }

    @Test
    void attemptsAreRecordedOnlyWhenTheLogWantsThem() {
        sched("sched_log=/logs");
        rig.submit("select=1:ncpus=8", "select=1");
        sched("sched_log=/logs log_events=1023");
        JobId job = rig.submit("select=1:ncpus=9", "select=1");
        rig.submit("select=1");

        assertThat(rig.events().stream().map(EventRecord::event).filter(SchedulerEvent.Attempted.class::isInstance))
                .containsExactly(
                        new SchedulerEvent.Attempted(job, 0, false), new SchedulerEvent.Attempted(job, 1, true));
    }

    @Test
    void aJobPreemptsOnlyIfNoEligibleOneFitsAndThenForTheFirstThatWould() {
        rig.queue("express", "Priority=200");
        Tally.Holder urgent = Samples.holder("express", "bob");
        JobId low = rig.submit("select=1:ncpus=4:host=n1");

        JobId fits = rig.submit(urgent, "select=1:ncpus=4:host=n1", "select=1:ncpus=4:host=n2");
        assertThat(chosen(fits)).isEqualTo(2);
        assertThat(rig.state().ledger().holdings()).map(Holding::job).containsExactly(low, fits);

        JobId preempts = rig.submit(
                urgent,
                "select=1:ncpus=4:host=n2",
                "select=1:ncpus=1:host=n1 alt_wait=600",
                "select=1:ncpus=3:host=n1",
                "select=1:ncpus=2:host=n1");
        assertThat(chosen(preempts)).isEqualTo(3);
        assertThat(rig.started())
                .as("it starts only once its victim has stopped")
                .doesNotContain(preempts);
    }

    @Test
    void theRightToPreemptLetsNoLaterOneGoAheadOfItsRank() {
        sched("job_sort_formula=ncpus");
        rig.queue("express", "Priority=200");
        Tally.Holder urgent = Samples.holder("express", "bob");
        rig.submit(urgent, "select=1:ncpus=4:host=n2");
        rig.submit("select=1:ncpus=1:host=n1");
        rig.server("scheduling=False");
        JobId decoy = rig.submit(urgent, "select=1:ncpus=4:host=n2", "select=1:ncpus=2:host=n1");
        JobId honest = rig.submit(urgent, "select=1:ncpus=3:host=n1");
        rig.server("");

        assertThat(List.of(chosen(decoy), chosen(honest))).containsExactly(0, 1);
    }

    @Test
    void fairshareAndSoftLimitsChargeTheChosenOneOnly() {
        sched("fair_share=True fairshare_usage_res=ncpus");
        rig.submit("select=1:ncpus=9", "select=1:ncpus=2");
        rig.pass(150);
        assertThat(rig.state().usage().byEntity()).isEqualTo(Map.of("alice", 2.0));

        sched("fair_share=False");
        rig.server("scheduling=False");
        JobId within = rig.submit("select=1:ncpus=9", "select=1:ncpus=1");
        JobId over = rig.submit("select=1:ncpus=9", "select=1:ncpus=1");
        JobId bobs = rig.submit(Samples.holder("workq", "bob"), "select=1:ncpus=1");
        rig.server("max_run_res_soft.ncpus=[u:alice=2]");

        assertThat(rig.started()).endsWith(within, bobs, over);
    }
}
