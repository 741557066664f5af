package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.provision.CallResult;

/** A broken vnode costs no job, and a bad request no vnode. */
class ProvisioningFailuresTest extends ProvisioningSite {
    private static final String OFFLINED = "Vnode offlined since it failed provisioning";
    private static final CallResult REFUSED = CallResult.of(CallResult.Kind.REFUSED, "no such mix");
    private static final Map<String, String> ARRAY = Map.of("array_indices_submitted", "1-9");

    @AfterEach
    void noSlotHasLeaked() {
        assertNothingIsUnderWay();
    }

    private void assertOfflined(String vnode) {
        assertThat(node(vnode, "state") + ": " + node(vnode, "comment")).isEqualTo("offline: " + OFFLINED);
    }

    static Stream<CallResult> failures() {
        return Stream.of(FAILED, new CallResult(CallResult.Kind.DONE, "", new TreeMap<>(Map.of("aoe", "sles"))));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void theVnodeGoesOfflineAndEvenAJobThatIsNotRerunnableGoesElsewhere(CallResult failure) {
        setNode("n1", "current_aoe=sles", "current_bios=flat");
        hooksAnswer(call -> Optional.of(call.vnode().equals("n1") ? failure : DONE));

        String job = qsubWith(Map.of("Rerunable", "False"), "select=1:aoe=rhel");

        assertOfflined("n1");
        assertThat(node("n1", "current_aoe") + "/" + node("n1", "current_bios")).isEqualTo("/flat");
        assertThat(stateOf(job) + " " + site.hostOf(job)).isEqualTo("R42 n2");
        assertThat(accounting(job)).isEqualTo("QPpPpS");
        assertThat(recordsOf(job).get(2).text()).contains("provision_vnode=n1 provision_event=END status=FAILURE");
    }

    @Test
    void aJobWithAlternativesChoosesAfresh() {
        hooksHang();
        String job = qsub("select=1:aoe=rhel:host=n1||1:host=n3");
        assertThat(stateOf(job) + " " + job(job, "selected_alternative")).isEqualTo("R71 1");

        hooksAnswer(FAILED);

        assertThat(stateOf(job) + " " + job(job, "selected_alternative") + " " + job(job, "selectedspec"))
                .isEqualTo("R42 2 1:host=n3");
    }

    @Test
    void aJobWithNowhereElseToGoShowsTheCause() {
        hooksAnswer(FAILED);

        String job = qsub("select=1:aoe=rhel:host=n1");

        assertThat(stateOf(job)).isEqualTo("Q10");
        assertThat(job(job, "comment"))
                .contains("vnode n1 was not provisioned: hook prov rejected the change: no power");
    }

    @Test
    void aVnodeThatIsPutBackLosesTheCommentAndTakesTheJob() {
        hooksAnswer(FAILED);
        String job = qsub("select=1:aoe=rhel:host=n1");
        hooksAnswer(DONE);

        setNode("n1", "state=free");

        assertThat(node("n1", "comment")).isEmpty();
        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void aRestartedAgentThatStatesAnotherValueFailsTheChange() {
        hooksAnswer(AFTER_REBOOT);
        String job = qsub("select=1:aoe=rhel");

        reboot("n1", "current_aoe=sles");
        reboot("n2", "current_aoe=rhel");

        assertOfflined("n1");
        assertThat(stateOf(job) + " " + site.hostOf(job)).isEqualTo("R42 n2");
    }

    @Test
    void aRebootHasTheAlarmAndTwiceTheExpectedTimeEvenAcrossARestart() {
        set(ObjectKind.RESOURCE, "aoe", "provision_time=10");
        set(ObjectKind.RESOURCE, "bios", "provision_time=5");
        hooksAnswer(AFTER_REBOOT);
        String job = qsub("select=1:aoe=rhel:bios=flat:host=n1");
        pass(40);
        restart();
        pass(19);
        assertThat(stateOf(job)).isEqualTo("R71");

        pass(1);

        assertOfflined("n1");
        assertThat(stateOf(job)).isEqualTo("Q10");
        assertThat(calls).hasSize(1);
    }

    @Test
    void aDeadlineThatFellWhileNoServerRanCostsNoVnode() {
        hooksAnswer(AFTER_REBOOT);
        String job = qsub("select=1:aoe=rhel");
        cluster.pass(Duration.ofHours(1));
        restart();

        reboot("n1");

        assertThat(accounting(job)).isEqualTo("QPpS");
    }

    @Test
    void aFailureOfOneVnodeLeavesTheJobsOthersInService() {
        hooksAnswer(call -> Optional.of(call.vnode().equals("n2") ? FAILED : AFTER_REBOOT));
        String job = qsub("select=2:aoe=rhel", "place=scatter");

        reboot("n1");

        assertThat(stateOf(job)).isEqualTo("Q10");
        assertOfflined("n2");
        assertThat(node("n1", "state")).isEqualTo("free");
    }

    @Test
    void theThirdFailureHoldsTheJob() {
        Stream.of("n3", "n4").forEach(this::enable);
        hooksAnswer(FAILED);

        String job = qsub("select=1:aoe=rhel");

        assertThat(stateOf(job) + " " + job(job, "Hold_Types")).isEqualTo("H20 s");
        assertThat(job(job, "comment")).isEqualTo("job held, too many failed attempts to provision");
        assertThat(node("n4", "state")).isEqualTo("free");

        hooksAnswer(DONE);
        call(new Call.ReleaseJob(job, "s"));
        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void aRefusalHoldsTheJobAndHarmsNoVnode() {
        setNode("n1", "current_aoe=sles");
        hooksAnswer(REFUSED);

        String job = qsub("select=2:aoe=rhel", "place=scatter");

        assertThat(stateOf(job) + " " + job(job, "Hold_Types")).isEqualTo("H20 s");
        assertThat(job(job, "comment")).isEqualTo("job held, provisioning refused: no such mix");
        assertThat(node("n1", "state") + " " + node("n2", "state")).isEqualTo("free free");
        assertThat(node("n1", "current_aoe")).isEqualTo("sles");
    }

    @Test
    void aHookThatIsRemovedBeforeItsTurnHoldsTheJob() {
        serverIsUp(false);
        String job = qsub("select=1:aoe=rhel");
        site.delete(ObjectKind.HOOK, "prov");

        serverIsUp(true);

        assertThat(job(job, "comment")).isEqualTo("job held, provisioning failed to start");
        assertThat(job(job, "Hold_Types") + " " + node("n1", "state")).isEqualTo("s free");
    }

    @Test
    void aRefusalHoldsAllOfAnArraysWaitingSubjobs() {
        hooksAnswer(REFUSED);

        String array = qsubWith(ARRAY, "select=1:aoe=rhel");

        assertThat(job(array, "Hold_Types")).isEqualTo("s");
        assertThat(job(array, "comment")).isEqualTo("job held, provisioning refused: no such mix");
        assertThat(calls.size()).isBetween(1, 2);
    }

    @Test
    void aSubjobsThirdFailureHoldsItsArray() {
        Stream.of("n3", "n4").forEach(this::enable);
        hooksAnswer(FAILED);

        String array = qsubWith(Map.of("array_indices_submitted", "1-9", "max_run_subjobs", "1"), "select=1:aoe=rhel");

        assertThat(job(array, "comment")).isEqualTo("job held, too many failed attempts to provision");
        assertThat(node("n4", "state")).isEqualTo("free");
    }
}
