package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Preemption;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.preemption.Method;

/** {@code pbs_preempt_jobs}, where the caller chooses the victims. */
class PreemptJobsTest extends SuspensionSite {
    private List<Preemption> preempt(String... jobs) {
        Call.PreemptJobs call = new Call.PreemptJobs(List.of(jobs));
        return Preemption.listOf(call, call(call));
    }

    @Test
    void jobsOnAllShardsGetOneAnswerInTheOrderAsked() {
        String[] jobs = Stream.generate(() -> running("select=1:ncpus=0:mem=1mb"))
                .limit(17)
                .toArray(String[]::new);
        String held = qsub("-Hold_Types=u");
        server("scheduling=false");

        assertThat(preempt(jobs[16], held, jobs[0], "999", jobs[8]))
                .containsExactly(
                        new Preemption.Done(jobs[16], Method.SUSPEND),
                        new Preemption.Failed(held, PbsError.BAD_STATE, "Request invalid for state of job"),
                        new Preemption.Done(jobs[0], Method.SUSPEND),
                        new Preemption.Failed("999", PbsError.UNKNOWN_JOB, "Unknown Job Id"),
                        new Preemption.Done(jobs[8], Method.SUSPEND));
        assertThat(states(jobs[0], jobs[1], jobs[8], jobs[16]) + job(jobs[0], "substate"))
                .isEqualTo("SRSS45");

        server("scheduling=true");
        assertThat(states(jobs)).isEqualTo("R".repeat(17));
    }

    @Test
    void eachJobGetsTheMethodOfItsPartitionAndOneWithNoneRunsOn() {
        site.split();
        sched("preempt_order=RD");
        site.set(ObjectKind.SCHED, "s1", "preempt_order=R");
        String rerunnable = running("ncpus=1");
        String once = running("ncpus=1", "-Rerunable=False");
        String elsewhere = running("-queue=q1", "-Rerunable=False");
        server("scheduling=false");

        assertThat(preempt(rerunnable, once, elsewhere))
                .containsExactly(
                        new Preemption.Done(rerunnable, Method.REQUEUE),
                        new Preemption.Done(once, Method.DELETE),
                        new Preemption.Failed(
                                elsewhere, PbsError.NOT_SUPPORTED, "The job supports no method of preempt_order"));
        assertThat(states(rerunnable, once, elsewhere)).isEqualTo("QFR");
    }

    @Test
    void theAnswerWaitsForTheLastVictimAndTellsOfOneThatDidNotStop() {
        String quick = running(LOW);
        String stuck = running("select=1:host=n2");
        deaf.add("n2");
        Call.PreemptJobs call = new Call.PreemptJobs(List.of(quick, stuck));
        String request = cluster.request(SimulatedCluster.ROOT, call);
        settle();
        restart();
        assertThat(cluster.answer(request)).isEmpty();

        pass(30);
        assertThat(Preemption.listOf(call, cluster.answer(request).orElseThrow().orThrow()))
                .containsExactly(
                        new Preemption.Done(quick, Method.SUSPEND),
                        new Preemption.Failed(
                                stuck, PbsError.RESOURCE_UNAVAILABLE, "Resource temporarily unavailable"));
    }

    @Test
    void itNeedsAnOperatorAndAtLeastOneJob() {
        String own = running(LOW);

        assertRefused(15007, () -> call(ALICE, new Call.PreemptJobs(List.of(own))));
        assertRefused(15004, this::preempt);
        assertThat(states(own)).isEqualTo("R");
    }
}
