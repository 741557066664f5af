package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.NodeCommand;

/** What happens between the request to the victims and their answers. */
class PreemptionRacesTest extends SuspensionSite {
    private static final String ON_N2 = "select=1:ncpus=4:host=n2";
    private static final String ON_BOTH = "select=1:ncpus=4:host=n1+1:ncpus=4:host=n2";

    @Test
    void jobsThatComeTogetherShareAVictimThatFreesEnoughForAll() {
        String other = running(ON_N2);
        String victim = running(LOW);
        urgent("select=2:ncpus=4");
        deaf.add("n1");
        String array = urgent("select=1:ncpus=1", "-array_indices_submitted=1-4");
        deaf.clear();
        settle();

        assertThat(states(victim, other) + job(array, "array_state_count")).startsWith("SRQueued:0 Running:4");
    }

    @Test
    void whatTheFirstVictimFreesIsKeptForTheUrgentJobThroughARestart() {
        String quick = running(LOW);
        String slow = running(ON_N2);
        deaf.add("n2");
        String fast = urgent(ON_BOTH);
        restart();
        assertThat(states(quick, slow, fast, qsub("select=1:host=n1"))).isEqualTo("SRQQ");

        deaf.clear();
        settle();
        assertThat(states(quick, slow, fast)).isEqualTo("SSR");
    }

    @Test
    void ifOneVictimDoesNotStopTheOthersResumeAndItIsTriedAgainLater() {
        String quick = running(LOW);
        String stuck = running(ON_N2);
        deaf.add("n2");
        String fast = urgent(ON_BOTH);
        pass(30);
        assertThat(states(quick, stuck, fast)).isEqualTo("RRQ");

        deaf.clear();
        pass(10);
        assertThat(states(quick, stuck, fast)).isEqualTo("SSR");
    }

    @Test
    void aVictimThatNeverLeavesIsGivenUpForAnother() {
        sched("preempt_order=R");
        urgent("select=2:ncpus=4");
        String older = running("select=1:ncpus=4");
        String stuck = running("select=1:ncpus=4");
        deaf.add(site.hostOf(stuck));
        String fast = urgent("select=1:ncpus=4");
        assertThat(states(older, fast)).isEqualTo("RQ");

        pass(60);
        assertThat(states(older, fast)).as("during the kill_delay").isEqualTo("RQ");
        pass(10);
        assertThat(states(older, fast)).isEqualTo("QR");
    }

    @Test
    void victimsResumeIfTheUrgentJobIsDeletedWhileItWaits() {
        String quick = running(LOW);
        String slow = running(ON_N2);
        deaf.add("n2");
        qdel(urgent(ON_BOTH));
        assertThat(states(quick)).isEqualTo("R");

        deaf.clear();
        settle();
        assertThat(states(quick, slow)).isEqualTo("RR");
    }

    @Test
    void aVictimThatIsDeletedWhileItIsBeingStoppedMakesRoomAllTheSame() {
        list("ncpus");
        String low = running(LOW);
        deaf.add("n1");
        String fast = urgent("select=1:ncpus=2:host=n1");
        qdel(low);
        deaf.clear();
        settle();

        assertThat(states(low, fast) + assignedOn("n1")).isEqualTo("FR2 0kb");
    }

    @Test
    void aVictimThatLosesItsNodeWhileItIsBeingStoppedLeavesNothingHeld() {
        server("node_fail_requeue=5");
        String low = running(LOW);
        deaf.add("n1");
        String fast = urgent("select=1:host=n1");
        cluster.report(Address.node("n1"), new NodeCommand.AgentSilent("n1"));
        settle();
        pass(5);

        assertThat(states(low, fast) + assignedOn("n1")).isEqualTo("QQ0 0kb");
        site.delete(ObjectKind.NODE, "n1");
    }
}
