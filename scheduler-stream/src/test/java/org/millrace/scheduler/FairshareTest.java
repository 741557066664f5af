package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.Tally;

class FairshareTest {
    private static final String TREE = "fairshare_tree=alice:root:1,bob:root:3 ";
    private static final Tally.Holder BOB = Samples.holder("workq", "bob");

    private final SchedulerRig rig = new SchedulerRig(1);

    private void sched(String settings) {
        rig.restartBeforeEveryStep();
        rig.configure(Samples.object(ObjectKind.SCHED, "default", settings));
    }

    private Map<String, Double> usage() {
        return rig.state().usage().byEntity();
    }

    @Test
    void aJobIsChargedAsItRunsAndTheRestWhenItEnds() {
        sched("fair_share=True");
        JobId job = rig.submit("ncpus=2");

        rig.pass(150);
        assertThat(usage()).isEqualTo(Map.of("alice", 240.0));

        rig.end(job);
        rig.pass(600);
        assertThat(usage()).isEqualTo(Map.of("alice", 300.0));
    }

    @Test
    void aPriceThatDoesNotGrowIsChargedOnceAndDecays() {
        sched("fair_share=True fairshare_entity=egroup:euser fairshare_usage_res=ncpus*8 fairshare_decay_time=100");
        rig.submit("ncpus=2");

        rig.pass(250);

        assertThat(usage()).isEqualTo(Map.of("staff:alice", 4.0));
    }

    @Test
    void nothingIsKeptWithoutFairshare() {
        JobId job = rig.submit("ncpus=2");
        rig.pass(100);
        rig.end(job);

        assertThat(usage()).isEmpty();
    }

    @Test
    void whoeverHasUsedLessGoesFirstByPolicyOrByFormula() {
        for (String settings :
                List.of(TREE + "fair_share=True", TREE + "job_sort_formula=fairshare_factor", "fair_share=True")) {
            SchedulerRig site = new SchedulerRig(1);
            site.configure(Samples.object(ObjectKind.SCHED, "default", settings));
            JobId running = site.submit("ncpus=4");
            site.submit("ncpus=4");
            JobId bobs = site.submit(BOB, "ncpus=4");
            site.pass(10);

            site.end(running);

            assertThat(site.started()).as(settings).containsExactly(running, bobs);
        }
    }

    @Test
    void thoseWithoutSharesMayBeKeptOutAndThenBlockNobody() {
        String enforced = TREE + "fair_share=True fairshare_enforce_no_shares=True strict_ordering=True ";
        sched(enforced);
        JobId strangers = rig.submit(Samples.holder("workq", "carol"), "ncpus=2");

        assertThat(rig.fate(strangers)).isEqualTo("Can Never Run: Job has zero shares for fairshare");
        assertThat(rig.state().topJobs().all()).isEmpty();
        assertThat(rig.fate(rig.submit("ncpus=2"))).isEqualTo("(n1:ncpus=2)");

        sched(enforced + "unknown_shares=1");
        assertThat(rig.fate(strangers)).isEqualTo("(n1:ncpus=2)");
    }

    @Test
    void onePassDividesWhatIsFreeByShares() {
        sched(TREE + "fair_share=True");
        rig.server("scheduling=False");
        JobId alices = rig.submitArray(9, "ncpus=1");
        JobId bobs = rig.offer(Samples.candidate(JobId.ofArray(7), BOB, "ncpus=1"), 9);

        rig.server("");

        assertThat(rig.allocations(alices)).hasSize(1);
        assertThat(rig.allocations(bobs)).hasSize(3);
    }
}
