package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.SCHED;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;

/** Which vnodes a job that names values gets, and why it waits if it gets none. */
class ProvisioningPlacementTest extends ProvisioningSite {
    private static final String CONFLICT = "Not Running: Provision conflict with existing job/reservation";
    private static final String SHARED_HOST = "Not Running: Cannot provision, host has multiple vnodes";
    private static final String UNSUITED = "Vnode cannot be provisioned as requested";

    private void avoidChanges() {
        set(SCHED, "default", "provision_policy=avoid_provision");
    }

    private void splitHost(String host) {
        site.create(ObjectKind.NODE, host + "b", "Mom=" + host, "resources_available.ncpus=4");
    }

    @Test
    void aVnodeThatHasTheValuesNeedsNoHookAndNoLeave() {
        site.delete(ObjectKind.HOOK, "prov");
        setNode("n3", "resources_available.aoe=rhel", "current_aoe=rhel");

        String job = qsub("select=1:aoe=rhel");

        assertThat(site.hostOf(job)).isEqualTo("n3");
        assertThat(accounting(job)).isEqualTo("QS");
    }

    @Test
    void valuesAreCheckedEvenIfTheSchedsResourcesOmitThem() {
        set(SCHED, "default", "resources=ncpus,host");

        assertThat(stateOf(qsub("select=1:aoe=debian"))).isEqualTo("Q10");
        assertThat(stateOf(qsub("select=1:aoe=sles"))).isEqualTo("R42");
        assertThat(calls).containsExactly("prov n1 {aoe=sles}");
    }

    @Test
    void chunksWithDifferentValuesNeverShareAVnode() {
        String packed = qsub("select=1:bios=flat+1:bios=cache", "place=pack");
        String job = qsub("select=1:bios=flat+1:bios=cache");

        assertThat(stateOf(packed)).isEqualTo("Q10");
        assertThat(stateOf(job)).isEqualTo("R42");
        assertThat(node("n1", "current_bios") + " " + node("n2", "current_bios"))
                .isEqualTo("flat cache");
    }

    @Test
    void chunksThatNameDifferentResourcesShareAVnodeAndOneCall() {
        qsub("select=1:bios=flat+1:aoe=sles+1:ncpus=1", "place=pack");

        assertThat(calls).containsExactly("prov n1 {aoe=sles, bios=flat}");
    }

    @Test
    void aJobSaysWhyItsVnodeCannotBeChanged() {
        setNode("n1", "provision_enable=false");
        String job = qsub("select=1:aoe=rhel:bios=flat:host=n1");
        assertThat(job(job, "comment")).isEqualTo("Not Running: Cannot provision, provisioning disabled on vnode");

        set(ObjectKind.HOOK, "prov", "provision_resources=aoe");
        setNode("n1", "provision_enable=true");
        assertThat(job(job, "comment")).isEqualTo("Not Running: Cannot provision, provisioning disabled on server");

        String other = qsub("select=1:host=n1");
        set(ObjectKind.HOOK, "prov", "provision_resources=aoe,bios");
        assertThat(job(job, "comment")).isEqualTo(CONFLICT);

        qdel(other);
        assertThat(stateOf(job)).isEqualTo("R42");
    }

    @Test
    void onAHostWithSeveralVnodesOnlyWhatIsPerVnodeChanges() {
        splitHost("n1");
        setNode("n1", "resources_available.eoe=low");

        String image = qsub("select=1:aoe=rhel:host=n1");
        String power = qsub("select=1:eoe=low");

        assertThat(job(image, "comment")).isEqualTo(SHARED_HOST);
        assertThat(stateOf(power)).isEqualTo("R42");
    }

    @Test
    void aHostsVnodesInOtherPartitionsCountForAsLongAsTheyExist() {
        site.split();
        Stream.of("n1b", "n1c").forEach(name -> site.create(ObjectKind.NODE, name, "Mom=n1", "partition=P1"));

        String image = qsub("select=1:aoe=rhel:host=n1");
        site.delete(ObjectKind.NODE, "n1b");
        settle();
        assertThat(job(image, "comment")).isEqualTo(SHARED_HOST);
        assertThat(calls).isEmpty();

        site.delete(ObjectKind.NODE, "n1c");
        settle();
        assertThat(stateOf(image)).isEqualTo("R42");
    }

    @Test
    void aHostsOwnVnodeInAnotherPartitionCountsToo() {
        site.split();
        splitHost("n3");
        enable("n3b");
        hear("n3b", "n3");

        String image = qsub("select=1:aoe=rhel:host=n3");
        assertThat(job(image, "comment")).isEqualTo(SHARED_HOST);

        site.delete(ObjectKind.NODE, "n3");
        settle();
        assertThat(calls).containsExactly("prov n3b {aoe=rhel}");
    }

    @Test
    void aFailureTakesOnlyItsOwnVnodeOfAHostOffline() {
        splitHost("n1");
        setNode("n1", "resources_available.eoe=low");
        hooksAnswer(FAILED);

        qsub("select=1:eoe=low");

        assertThat(node("n1", "state")).isEqualTo("offline");
        assertThat(node("n1b", "state")).doesNotContain("offline");
    }

    @Test
    void aSuspendedJobKeepsItsVnodeAsItIs() {
        String first = qsub("select=1:aoe=rhel:host=n1");
        call(new Call.SignalJob(first, "suspend"));
        String second = qsub("select=1:aoe=sles:host=n1");
        assertThat(stateOf(first) + " " + stateOf(second)).isEqualTo("S43 Q10");
        assertThat(job(second, "comment")).isEqualTo(CONFLICT);

        qdel(first);

        assertThat(stateOf(second)).isEqualTo("R42");
    }

    @Test
    void byDefaultVnodesAreTakenInTheUsualOrder() {
        setNode("n2", "current_aoe=rhel");

        assertThat(site.hostOf(qsub("select=1:aoe=rhel"))).isEqualTo("n1");
    }

    @Test
    void avoidingTakesAVnodeThatNeedsNoChange() {
        setNode("n1", "resources_available.eoe=low");
        setNode("n2", "current_aoe=rhel", "resources_available.eoe=low", "current_eoe=low");
        avoidChanges();

        assertThat(site.hostOf(qsub("select=1:aoe=rhel"))).isEqualTo("n2");
        assertThat(site.hostOf(qsub("select=1:eoe=low")))
                .as("even a change that takes no time")
                .isEqualTo("n2");
        assertThat(calls).isEmpty();
    }

    @Test
    void avoidingShunsTheSlowestChange() {
        setNode("n1", "current_aoe=rhel", "current_bios=cache");
        setNode("n2", "current_aoe=sles", "current_bios=flat");
        avoidChanges();

        qsub("select=1:aoe=rhel:bios=flat");

        assertThat(calls).containsExactly("prov n2 {aoe=rhel}");
    }

    @Test
    void avoidingRanksVnodesAndNeverAlternatives() {
        setNode("n2", "current_aoe=sles");
        avoidChanges();

        String job =
                call(submission(Map.of(), List.of(Map.of("select", "1:aoe=rhel"), Map.of("select", "1:aoe=sles"))));

        assertThat(job(job, "selected_alternative")).isEqualTo("1");
    }

    @Test
    void backfillCountsTheTimeToProvision() {
        set(SCHED, "default", "strict_ordering=true");
        qsub("select=1:ncpus=4:host=n4", "walltime=1000");
        qsub("select=4:ncpus=4", "walltime=100");

        String slow = qsub("select=1:aoe=rhel:bios=flat", "walltime=200");
        String quick = qsub("select=1:aoe=rhel+1:bios=flat", "place=scatter", "walltime=390");

        assertThat(stateOf(slow)).as("300 + 600 + 200 seconds").isEqualTo("Q10");
        assertThat(stateOf(quick)).as("600 + 390 seconds").isEqualTo("R42");
    }

    @Test
    void aTopJobsEstimateAllowsForAJobThatIsStillBeingProvisioned() {
        set(SCHED, "default", "strict_ordering=true");
        hooksHang();
        qsub("select=1:aoe=rhel", "walltime=100");

        String top = qsub("select=4:ncpus=4", "walltime=100");

        assertThat(job(top, "estimated.start_time")).isEqualTo(desk.time(400));
    }

    @Test
    void aJobDoesNotProvisionIntoAReservation() {
        desk.reserve(350, 100, "1:ncpus=4:host=n1");

        assertThat(stateOf(qsub("select=1:aoe=rhel:host=n1", "walltime=100"))).isEqualTo("Q10");
        assertThat(stateOf(qsub("select=1:aoe=rhel:host=n1", "walltime=40"))).isEqualTo("R42");
    }

    @Test
    void aJobPreemptsOnlyOnVnodesThatHaveItsValues() {
        site.createQueue("fast", "priority=200");
        String victim = qsub("select=1:ncpus=4:aoe=rhel:host=n1");

        String other = qsubWith(Map.of("queue", "fast"), "select=1:aoe=sles:host=n1");
        assertThat(stateOf(victim) + " " + stateOf(other)).isEqualTo("R42 Q10");

        String same = qsubWith(Map.of("queue", "fast"), "select=1:aoe=rhel:host=n1");
        assertThat(stateOf(victim) + " " + stateOf(same)).isEqualTo("S45 R42");
    }

    @Test
    void aJobThatIsBeingProvisionedIsNeitherPreemptedNorSuspended() {
        site.createQueue("fast", "priority=200");
        hooksHang();
        String job = qsub("select=1:ncpus=4:host=n3+1:aoe=rhel");

        String urgent = qsubWith(Map.of("queue", "fast"), "select=1:host=n3");

        assertThat(stateOf(job) + " " + stateOf(urgent)).isEqualTo("R71 Q10");
        assertRefused(PbsError.BAD_STATE.code(), "", () -> call(new Call.SignalJob(job, "suspend")));

        hooksAnswer(DONE);
        assertThat(stateOf(job) + " " + stateOf(urgent)).isEqualTo("S45 R42");
    }

    @Test
    void aReservationTakesWholeVnodesAndChangesThemOnlyToItsValues() {
        setNode("n1", "resources_available.aoe=sles");
        String reservation = desk.reserve(8, 3600, "1:ncpus=2:aoe=rhel");
        pass(8);
        assertThat(desk.show(reservation, "resv_nodes")).isEqualTo("(n2:ncpus=2)");
        assertThat(stateOf(qsub("select=1:host=n2"))).isEqualTo("Q10");
        Map<String, String> inside = Map.of("queue", ReservationSite.queueOf(reservation));

        assertThat(stateOf(qsubWith(inside, "select=1:aoe=sles"))).isEqualTo("Q10");
        assertThat(calls).isEmpty();

        assertThat(stateOf(qsubWith(inside, "select=1:aoe=rhel"))).isEqualTo("R42");
        assertThat(calls).containsExactly("prov n2 {aoe=rhel}");
    }

    @Test
    void aVnodeWithAnothersRunningReservationIsNotChanged() {
        desk.reserve(8, 3600, "1:ncpus=1:host=n1");
        pass(8);

        assertThat(job(qsub("select=1:aoe=rhel:host=n1"), "comment")).isEqualTo(CONFLICT);
    }

    @Test
    void qrunProvisionsAsNeeded() {
        set(ObjectKind.SERVER, "", "scheduling=false");
        String placed = qsub("select=1:aoe=rhel");
        String named = qsub("select=1:aoe=sles");

        call(new Call.RunJob(named, "(n2:ncpus=1)"));
        call(new Call.RunJob(placed, null));

        assertThat(calls).containsExactly("prov n2 {aoe=sles}", "prov n1 {aoe=rhel}");
        assertThat(stateOf(placed) + " " + stateOf(named)).isEqualTo("R42 R42");
    }

    @Test
    void qrunRefusesAVnodeThatDoesNotSuit() {
        qsub("select=1:host=n1");
        setNode("n2", "provision_enable=false");
        String job = qsub("select=1:aoe=rhel");

        for (String vnode : List.of("n1", "n2", "n3")) {
            assertRefused(15340, UNSUITED, () -> call(new Call.RunJob(job, "(" + vnode + ":ncpus=1)")));
        }
    }

    @Test
    void qrunPutsNoJobOnAVnodeThatIsChanging() {
        hooksHang();
        qsub("select=1:aoe=rhel");
        String job = qsub("select=1:host=n1");

        assertRefused(15340, UNSUITED, () -> call(new Call.RunJob(job, "(n1:ncpus=1)")));
    }
}
