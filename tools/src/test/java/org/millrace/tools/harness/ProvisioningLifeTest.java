package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.HOOK;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionCommand;

/** A job and its vnodes, from the start of provisioning to the script. */
class ProvisioningLifeTest extends ProvisioningSite {
    @Test
    void aVnodeIsChangedOnceAndKeepsItsValue() {
        String start = desk.time(0);
        String first = qsub("select=1:aoe=rhel:host=n1");
        assertThat(stateOf(first)).isEqualTo("R42");
        assertThat(accounting(first)).isEqualTo("QPpS");
        assertThat(recordsOf(first).get(1).text())
                .endsWith("provision_vnode=n1 provision_event=START start_time=" + start);
        assertThat(recordsOf(first).get(2).text())
                .endsWith("provision_vnode=n1 provision_event=END status=SUCCESS end_time=" + start);
        qdel(first);

        String second = qsub("select=1:aoe=rhel:host=n1");

        assertThat(node("n1", "current_aoe")).isEqualTo("rhel");
        assertThat(accounting(second)).isEqualTo("QS");
        assertThat(calls).containsExactly("prov n1 {aoe=rhel}");
        assertNothingIsUnderWay();
    }

    @Test
    void aJobWaitsForAllItsVnodesAndOnlyThenDoesItsWalltimeBegin() {
        hooksAnswer(AFTER_REBOOT);
        String job = qsub("select=2:aoe=rhel+1:host=n3", "place=scatter", "walltime=10");
        assertThat(recordsOf(job).get(1).text()).contains("provision_vnode=n1+n2 ");
        assertThat(node("n1", "state") + " " + node("n2", "state")).isEqualTo("provisioning provisioning");
        assertThat(node("n3", "resources_assigned.ncpus")).isEqualTo("1");

        reboot("n1");
        pass(20);
        assertThat(stateOf(job)).isEqualTo("R71");
        assertThat(cluster.truth().runsOf("n1").runs()).isEmpty();

        reboot("n2");
        assertThat(stateOf(job)).isEqualTo("R42");
        assertThat(cluster.truth().runsOf("n1").runs()).hasSize(1);
        assertThat(job(job, "stime")).isEqualTo(desk.time(0));
        assertThat(job(job, "resources_used.walltime")).isEqualTo("00:00:00");
    }

    @Test
    void aRebootThatIsOverBeforeTheHookReturnsCounts() {
        hooksHang();
        String job = qsub("select=1:aoe=rhel");
        reboot("n1");
        assertThat(stateOf(job)).isEqualTo("R71");

        hooksAnswer(AFTER_REBOOT);

        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void aVnodeThatIsSilentWhileItRebootsKeepsItsJob() {
        set(ObjectKind.SERVER, "", "node_fail_requeue=10");
        hooksAnswer(AFTER_REBOOT);
        String job = qsub("select=1:aoe=rhel");
        cluster.report(Address.node("n1"), new NodeCommand.AgentSilent("n1"));
        pass(40);

        reboot("n1");

        assertThat(accounting(job)).isEqualTo("QPpS");
    }

    @Test
    void itCountsTowardsRunLimitsMeanwhile() {
        set(ObjectKind.SERVER, "", "max_run=[o:PBS_ALL=1]");
        hooksHang();
        qsub("select=1:aoe=rhel");

        assertThat(stateOf(qsub("select=1:host=n3"))).isEqualTo("Q10");
    }

    @Test
    void aChangingVnodeTakesNoOtherJobAndIsThenShared() {
        setNode("n1", "current_bios=cache");
        hooksHang();
        qsub("select=1:aoe=rhel:host=n1");
        List<String> others = List.of(qsub("select=1:aoe=rhel:host=n1"), qsub("select=1:host=n1"));
        assertThat(others).map(this::stateOf).containsOnly("Q10");

        hooksAnswer(DONE);

        assertThat(others).map(this::stateOf).containsOnly("R42");
        assertThat(node("n1", "current_bios")).isEqualTo("cache");
    }

    @Test
    void oneHookTakesTheWholeChangeOrSeveralSplitIt() {
        qsub("select=1:aoe=sles:bios=flat:host=n1");
        set(HOOK, "prov", "order=2");
        createHook("fw", "provision_resources=bios", "order=1");
        hooksAnswer(call -> Optional.of(call.latestCall().hook().equals("fw") ? AFTER_REBOOT : DONE));

        String job = qsub("select=1:aoe=sles:bios=flat:host=n2");
        assertThat(calls).containsExactly("prov n1 {aoe=sles, bios=flat}", "fw n2 {bios=flat}");

        reboot("n2");
        assertThat(calls).hasSize(3).endsWith("prov n2 {aoe=sles}");
        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void hooksOfOneOrderRankByNameAndADisabledOneIsPassedOver() {
        createHook("early");
        qsub("select=1:aoe=rhel:host=n1");
        set(HOOK, "early", "enabled=false");
        qsub("select=1:aoe=rhel:host=n2");

        assertThat(calls).containsExactly("early n1 {aoe=rhel}", "prov n2 {aoe=rhel}");
    }

    @Test
    void theCapHoldsAcrossPartitionsAndVnodesWaitInOrderOfArrival() {
        site.split();
        Stream.of("n3", "n4").forEach(this::enable);
        set(ObjectKind.SERVER, "", "max_concurrent_provision=1");
        hooksAnswer(AFTER_REBOOT);
        qsub("select=1:aoe=rhel:host=n2");
        qsubWith(Map.of("queue", "q1"), "select=1:bios=flat:host=n4");
        qsub("select=1:aoe=rhel:host=n1");
        assertThat(Stream.of("n2", "n4", "n1").map(name -> node(name, "state")))
                .containsExactly("provisioning", "wait-provisioning", "wait-provisioning");

        reboot("n2");
        assertThat(calls).containsExactly("prov n2 {aoe=rhel}", "prov n4 {bios=flat}");

        set(ObjectKind.SERVER, "", "max_concurrent_provision=2");
        assertThat(node("n1", "state")).isEqualTo("provisioning");
    }

    @Test
    void noDeadlineRunsWhileAVnodeWaitsForItsTurn() {
        set(ObjectKind.SERVER, "", "max_concurrent_provision=1");
        set(ObjectKind.RESOURCE, "bios", "provision_time=0");
        hooksHang();
        qsub("select=1:aoe=rhel:host=n1");
        String job = qsub("select=1:bios=flat:host=n2");
        pass(100);
        hooksAnswer(call -> Optional.of(call.vnode().equals("n1") ? DONE : AFTER_REBOOT));
        pass(28);

        reboot("n2");

        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void aVnodeThatIsChangingOrWaitsToIsGuarded() {
        set(ObjectKind.SERVER, "", "max_concurrent_provision=1");
        hooksHang();
        qsub("select=2:bios=flat", "place=scatter");
        assertThat(Stream.of("n1", "n2").map(name -> node(name, "state")))
                .containsExactlyInAnyOrder("provisioning", "wait-provisioning");

        for (String name : List.of("n1", "n2")) {
            assertRefused(
                    15148, "Cannot delete vnode if vnode is provisioning", () -> site.delete(ObjectKind.NODE, name));
            assertRefused(15147, "Cannot change state of provisioning vnode", () -> setNode(name, "state=offline"));
            for (String setting :
                    List.of("provision_enable=false", "current_aoe=rhel", "resources_available.bios=flat")) {
                assertRefused(
                        15146, "Cannot modify attribute while vnode is provisioning", () -> setNode(name, setting));
            }
            setNode(name, "comment=soon");
        }
    }

    @ParameterizedTest
    @CsvSource({"qdel, F91", "qhold, H20", "qrerun, Q10"})
    void whenItsJobGoesACallUnderWayFinishesAndTheOthersAreDropped(String command, String state) {
        set(ObjectKind.SERVER, "", "max_concurrent_provision=1");
        createHook("fw", "provision_resources=bios");
        hooksHang();
        String job = qsub("select=2:aoe=rhel:bios=flat", "place=scatter");
        String busy = calls.get(0).split(" ")[1];
        set(ObjectKind.SERVER, "", "scheduling=false");

        call(
                switch (command) {
                    case "qdel" -> new Call.DeleteJob(job, false, false);
                    case "qhold" -> new Call.HoldJob(job, "u");
                    default -> new Call.RerunJob(job, false);
                });
        assertThat(stateOf(job)).isEqualTo(state);
        assertThat(provisions()).map(Provision::vnode).containsExactly(busy);
        assertThat(recordsOf(job).get(2).text()).contains("status=FAILURE");

        hooksAnswer(DONE);
        assertThat(calls).hasSize(1);
        assertThat(node(busy, "current_bios") + "/" + node(busy, "current_aoe")).isEqualTo("flat/");
        assertThat(node("n1", "state") + " " + node("n2", "state")).isEqualTo("free free");
        assertNothingIsUnderWay();
    }

    @Test
    void qalterTreatsTheJobAsRunning() {
        hooksHang();
        String job = qsub("select=1:aoe=rhel", "walltime=100");

        call(new Call.AlterJob(job, Map.of("Resource_List.walltime", "200")));
        assertRefused(15015, "", () -> call(new Call.AlterJob(job, Map.of("Resource_List.select", "1:aoe=sles"))));

        hooksAnswer(DONE);
        assertThat(stateOf(job) + " " + job(job, "Resource_List.walltime")).isEqualTo("R42 00:03:20");
    }

    @Test
    void aJobThatIsToFollowItsStartWaitsForItsScript() {
        hooksHang();
        String job = qsub("select=1:aoe=rhel");
        String follower = qsubWith(Map.of("depend", "after:" + job), "select=1:host=n3");
        assertThat(stateOf(follower)).isEqualTo("H22");

        hooksAnswer(DONE);

        assertThat(stateOf(follower)).isEqualTo("R42");
    }

    @Test
    void aCallThatIsLostInARestartIsRepeatedAndNoVnodeGoesOffline() {
        set(ObjectKind.SERVER, "", "max_concurrent_provision=1");
        hooksHang();
        String job = qsub("select=2:bios=flat", "place=scatter");
        Provision lost =
                provisions().stream().filter(Provision::isInCall).findFirst().orElseThrow();

        restart();
        cluster.report(
                Address.node(lost.vnode()),
                new ProvisionCommand.EndCall(lost.vnode(), lost.ticket(), lost.calls(), FAILED));
        hooksAnswer(DONE);

        assertThat(calls).hasSize(3).startsWith(calls.get(1), calls.get(0));
        assertThat(accounting(job)).isEqualTo("QPpS");
        assertThat(node("n1", "state") + " " + node("n2", "state")).isEqualTo("free free");
    }

    @Test
    void subjobsProvisionSeparatelyAndALaterOneReusesAVnode() {
        String array = qsubWith(Map.of("array_indices_submitted", "1-3"), "select=1:ncpus=4:aoe=rhel");
        assertThat(calls).containsExactlyInAnyOrder("prov n1 {aoe=rhel}", "prov n2 {aoe=rhel}");

        qdel(array.replace("[]", "[1]"));

        assertThat(stateOf(array.replace("[]", "[3]"))).isEqualTo("R42");
        assertThat(calls).hasSize(2);
    }

    @Test
    void runjobHooksComeFirst() {
        site.create(HOOK, "gate", "event=runjob", "script=cGFzcwo=");
        String job = qsub("select=1:aoe=rhel");
        assertThat(calls).isEmpty();

        long number = cluster.truth().jobsAwaitingVerdicts().get(0);
        cluster.report(
                Address.job(number),
                cluster.truth().awaitedVerdict(number).orElseThrow().accepted(Clearance.UNCHANGED));
        settle();

        assertThat(calls).hasSize(1);
        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void aJobWithTwoAlternativesIsProvisionedSuspendedAndResumedInItsOwnPartition() {
        site.split();
        enable("n4");
        site.create(ObjectKind.QUEUE, "fast", "queue_type=e", "enabled=t", "started=t", "partition=P1", "priority=200");
        hooksAnswer(AFTER_REBOOT);

        String job = call(submission(
                Map.of("queue", "q1"),
                List.of(Map.of("select", "2:ncpus=4:aoe=rhel"), Map.of("select", "1:ncpus=4:aoe=sles"))));
        assertThat(stateOf(job) + " " + job(job, "selected_alternative"))
                .as("n1 and n2 are another's")
                .isEqualTo("R71 2");
        assertThat(job(job, "partition")).isEqualTo("P1");

        reboot("n4");
        assertThat(stateOf(job) + " " + site.hostOf(job)).isEqualTo("R42 n4");

        String otherImage = qsubWith(Map.of("queue", "fast"), "select=1:aoe=rhel");
        String urgent = qsubWith(Map.of("queue", "fast"), "select=1:ncpus=4:aoe=sles");
        assertThat(Stream.of(job, urgent, otherImage).map(this::stateOf)).containsExactly("S45", "R42", "Q10");

        restart();
        qdel(urgent);
        assertThat(Stream.of(job, otherImage).map(this::stateOf)).containsExactly("R42", "Q10");
        assertThat(job(job, "selected_alternative") + " " + job(job, "run_count"))
                .isEqualTo("2 1");
        assertThat(calls).containsExactly("prov n4 {aoe=sles}");
        new Checks(cluster).replayEqualsLiveState();
    }
}
