package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.order.UsageList;
import org.millrace.model.status.Query;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;

class SuspendingTest extends SuspensionSite {
    @Test
    void withNoListEverythingIsReleasedAndNothingIsShown() {
        String low = running(LOW);
        qsig("suspend", low);

        assertThat(job(low, "substate")).isEqualTo("43");
        assertThat(assignedOn("n1")).isEqualTo("0 0kb");
        assertThat(node("n1", "state") + node("n1", "jobs")).isEqualTo("free");
        assertThat(job(low, "resources_released") + job(low, "resource_released_list.ncpus"))
                .isEmpty();
        assertThat(job(low, "exec_vnode")).isEqualTo("(n1:ncpus=4:mem=6291456kb)");
        assertThat(site.show(ObjectKind.SERVER, "", "resources_assigned.nodect"))
                .isEqualTo("0");
        assertThat(site.show(ObjectKind.QUEUE, "workq", "state_count")).contains("Running:1");
    }

    @Test
    void onlyOperatorsSuspendAndOnlyTheySeeTheTotals() {
        list("ncpus");
        String low = running(LOW);
        assertRefused(15007, () -> call(ALICE, new Call.SignalJob(low, "suspend")));
        qsig("suspend", low);
        assertRefused(15007, () -> call(ALICE, new Call.SignalJob(low, "resume")));

        assertThat(status(ALICE, low).get("resources_released")).contains("(n1:ncpus=4)");
        assertThat(status(ALICE, low).get("resource_released_list.ncpus")).isEmpty();
        assertThat(job(low, "resource_released_list.ncpus")).isEqualTo("4");
        assertThat(job(low, "resource_released_list.mem")).isEmpty();
    }

    @Test
    void eachSignalNeedsItsState() {
        String low = running(LOW);
        String waiting = qsub(LOW, "-Hold_Types=u");

        assertRefused(15016, () -> qsig("suspend", waiting));
        assertRefused(15016, () -> qsig("resume", low));
        qsig("SIGSTOP", low);
        assertThat(states(low) + assignedOn("n1")).isEqualTo("R4 6291456kb");
        qsig("suspend", low);
        assertRefused(15016, () -> qsig("suspend", low));
        assertRefused(15177, () -> qsig("admin-resume", low));
    }

    @Test
    void aSuspendedJobTakesMessagesAndEverySignalButTheOneThatWouldWakeIt() {
        String low = running(LOW);
        qsig("suspend", low);

        assertRefused(15016, () -> qsig("CONT", low));
        qsig("KILL", low);
        call(new Call.MessageJob(low, true, false, "18"));
        assertThat(cluster.truth().runsOf("n1").runs().get(0).notices())
                .extracting(notice -> notice.kind() + " " + notice.text())
                .containsExactly("SIGNAL 9", "OUTPUT 18");
    }

    @Test
    void eachVnodeShowsWhatItReleasedAsExecVnodeHasIt() {
        licences(5);
        list("ngpus,lic,ncpus");
        String job = running("select=1:ncpus=2:mem=1gb:host=n2+1:ncpus=1:ngpus=1:host=n1", "lic=2");
        String asked = job(job, "Resource_List.select") + job(job, "Resource_List.ncpus") + job(job, "exec_vnode");
        qsig("suspend", job);

        assertThat(job(job, "resources_released")).isEqualTo("(n2:ncpus=2)+(n1:ncpus=1:ngpus=1)");
        assertThat(Stream.of("ncpus", "ngpus", "lic", "mem").map(name -> job(job, "resource_released_list." + name)))
                .containsExactly("3", "1", "2", "");
        assertThat(job(job, "Resource_List.select") + job(job, "Resource_List.ncpus") + job(job, "exec_vnode"))
                .isEqualTo(asked);
    }

    @Test
    void softLimitsCountOnlyWhatIsRetained() {
        list("ncpus");
        sched("preempt_prio=normal_jobs, server_softlimits");
        server("max_run_res_soft.ncpus=[u:alice=4]");
        qsig("suspend", running(LOW));
        String alices = running("select=1:ncpus=4:host=n2");
        String bobs = qsub(BOB, "select=1:ncpus=4:host=n2");
        assertThat(states(alices, bobs)).isEqualTo("RQ");

        server("max_run_res_soft.mem=[u:alice=5gb]");
        assertThat(states(alices, bobs)).isEqualTo("SR");
    }

    @Test
    void queuedLimitsCountASuspendedJobAsTheyDidWhileItRan() {
        list("ncpus");
        server("max_queued_res.ncpus=[u:alice=4]");
        String low = running(LOW);
        qsig("suspend", low);

        assertThatThrownBy(() -> qsub("ncpus=1")).hasMessageContaining("limit");
        qdel(low);
        running("ncpus=1");
    }

    @Test
    void aSuspendedJobIsNotPreemptedAgainForWhatItRetains() {
        list("ncpus");
        String low = running(LOW);
        qsig("suspend", low);
        sched("preempt_order=R");

        assertThat(states(urgent("select=1:mem=4gb:host=n1"), low)).isEqualTo("QS");
    }

    @Test
    void aJobThatDiesWhileSuspendedFreesWhatItRetainedAndNoMore() {
        list("ncpus");
        String low = running(LOW);
        RunId run = cluster.truth().runsOf("n1").runs().get(0).id();
        urgent("select=1:ncpus=2:mem=1gb:host=n1");
        RunEnd killed = new RunEnd(run, RunEnd.Outcome.EXITED, 265, cluster.now(), Usage.NONE, true, "");
        cluster.report(Address.job(run.job().number()), new JobCommand.EndRun("n1", killed));
        settle();

        assertThat(states(low) + assignedOn("n1") + job(low, "resources_released"))
                .isEqualTo("F2 1048576kb");
        assertThat(states(qsub("select=1:ncpus=3:host=n1"), qsub("select=1:ncpus=2:mem=7gb:host=n1")))
                .isEqualTo("QR");
    }

    @Test
    void aSuspendedJobCanBeAlteredOnlyAsARunningOneCan() {
        licences(5);
        String low = running(LOW, "lic=1");
        qsig("suspend", low);

        assertRefused(15015, () -> call(new Call.AlterJob(low, Map.of("Resource_List.lic", "2"))));
        assertRefused(15015, () -> call(new Call.AlterJob(low, Map.of("Resource_List.select", "1:ncpus=1"))));
        assertRefused(15015, () -> call(new Call.AlterJob(low, Map.of("Resource_List.place", "excl"))));
        assertRefused(15003, () -> call(new Call.AlterJob(low, Map.of("resources_released", "(n1:ncpus=1)"))));
        call(new Call.AlterJob(low, Map.of("Resource_List.walltime", "600")));
        qsig("resume", low);
        assertThat(states(low)).isEqualTo("R");
    }

    @Test
    void nothingIsReleasedUntilTheAgentConfirmsAndAJobThatDoesNotStopRunsOn() {
        String low = running(LOW);
        String next = qsub(LOW);
        deaf.add("n1");
        String request = cluster.request(SimulatedCluster.ROOT, new Call.SignalJob(low, "suspend"));
        settle();
        assertThat(cluster.answer(request)).isEmpty();
        assertThat(states(low, next)).isEqualTo("RQ");

        RunId run = cluster.truth().runsOf("n1").runs().get(0).id();
        pass(30);
        cluster.report(Address.job(run.job().number()), new SuspensionCommand.ConfirmStop("n1", run, 1, Usage.NONE));
        settle();

        assertThat(cluster.answer(request).orElseThrow().code()).isEqualTo(15044);
        assertThat(states(low, next) + assignedOn("n1")).isEqualTo("RQ4 6291456kb");
        assertThat(cluster.truth().runsOf("n1").runs().get(0).stop()).isNull();
    }

    @Test
    void retainedLicencesGoToNobodyUntilTheJobIsGone() {
        licences(5);
        list("ncpus");
        String first = running("lic=4");
        qsig("suspend", first);
        String second = qsub("lic=2");
        assertThat(states(second)).isEqualTo("Q");
        assertThat(site.show(ObjectKind.SERVER, "", "resources_assigned.lic")).isEqualTo("4");

        qdel(first);
        assertThat(states(first, second)).isEqualTo("FR");
        assertThat(job(first, "resources_released")).isEmpty();
    }

    @Test
    void aJobThatReleasesNothingSaysSoForEachVnodeAndResumes() {
        site.create(ObjectKind.RESOURCE, "nfpga", "type=long", "flag=nh");
        list("nfpga");
        String job = running("select=1:ncpus=2:host=n1+1:ncpus=1:host=n2");
        qsig("suspend", job);

        assertThat(job(job, "resources_released")).isEqualTo("(n1:ncpus=0)+(n2:ncpus=0)");
        assertThat(assignedOn("n1")).startsWith("2 ");
        qsig("resume", job);
        assertThat(states(job)).isEqualTo("R");
    }

    @Test
    void requeueingASuspendedJobFreesWhatItRetained() {
        list("ncpus");
        String low = running(LOW);
        qsig("suspend", low);
        server("scheduling=false");
        call(new Call.RerunJob(low, false));

        assertThat(states(low) + assignedOn("n1") + job(low, "resources_released"))
                .isEqualTo("Q0 0kb");
    }

    @Test
    void aVnodeWithASuspendedJobStaysInItsPartition() {
        site.split();
        qsig("suspend", running(LOW));

        assertRefused(15227, () -> site.set(ObjectKind.NODE, "n1", "partition=P1"));
    }

    @Test
    void aSignalToAnArrayReachesEachSubjobThatItSuits() {
        list("ncpus");
        String array =
                running("-array_indices_submitted=1-3", "select=1:ncpus=2:mem=1gb:host=n1", "-max_run_subjobs=2");
        String[] subjobs = Stream.of("[1]", "[2]", "[3]")
                .map(index -> array.replace("[]", index))
                .toArray(String[]::new);
        qsig("suspend", subjobs[0]);
        qsig("suspend", array);

        assertThat(states(subjobs)).isEqualTo("SSQ");
        assertThat(job(subjobs[1], "resources_released")).isEqualTo("(n1:ncpus=2)");
        assertThat(job(array, "resources_released")).isEmpty();
        assertRefused(15016, () -> qsig("suspend", array));
        qsig("resume", array);
        assertThat(states(subjobs)).isEqualTo("RRQ");
    }

    @Test
    void walltimeStandsStill() {
        String low = running(LOW);
        pass(7);
        qsig("suspend", low);
        pass(100);
        assertThat(job(low, "resources_used.walltime")).isEqualTo("00:00:07");

        qsig("resume", low);
        pass(3);
        assertThat(job(low, "resources_used.walltime")).isEqualTo("00:00:10");
    }

    @Test
    void fairshareChargesNothingForTheTimeSuspended() {
        sched("fair_share=true");
        String low = running(LOW);
        pass(70);
        qsig("suspend", low);
        pass(100);
        pass(20);
        qsig("resume", low);
        pass(30);
        qdel(low);

        Query usage = Query.all(ObjectKind.SCHED).showing(List.of(UsageList.ATTRIBUTE));
        assertThat(cluster.truth().query(usage, ALICE).orThrow().get(0).get(UsageList.ATTRIBUTE))
                .contains(UsageList.format(new TreeMap<>(Map.of("alice", 400.0))));
    }
}
