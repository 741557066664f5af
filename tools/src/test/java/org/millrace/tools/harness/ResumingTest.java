package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;

class ResumingTest extends SuspensionSite {
    @Test
    void releasedLicencesServeAnotherPartitionAndMustBeGrantedAgain() {
        site.split();
        licences(5);
        list("lic");
        String first = running("lic=4");
        qsig("suspend", first);
        assertThat(job(first, "resource_released_list.lic")).isEqualTo("4");
        String elsewhere = running("-queue=q1", "lic=2");

        qsig("resume", first);
        assertThat(states(first)).isEqualTo("S");
        qdel(elsewhere);
        assertThat(states(first, qsub("-queue=q1", "lic=2"))).isEqualTo("RQ");
    }

    @Test
    void aResumedJobWaitsForAllThatItReleasedAndGoesBeforeWaitingJobs() {
        list("ncpus");
        String low = running(LOW);
        qsig("suspend", low);
        String squatter = running("select=1:ncpus=1:host=n1");
        qsig("resume", low);
        String later = qsub("select=1:ncpus=4:host=n1");
        assertThat(states(low) + job(low, "substate")).isEqualTo("S45");

        qdel(squatter);
        assertThat(states(low, later)).isEqualTo("RQ");
    }

    @Test
    void onlyWhatWasReleasedNeedsToBeAvailable() {
        list("ncpus");
        String low = running(LOW);
        qsig("suspend", low);
        site.set(ObjectKind.NODE, "n1", "resources_available.ncpus=2", "resources_available.mem=1gb");
        qsig("resume", low);
        assertThat(states(low)).isEqualTo("S");

        site.set(ObjectKind.NODE, "n1", "resources_available.ncpus=4", "state=offline");
        assertThat(states(low)).isEqualTo("R");
    }

    @Test
    void aJobResumesOnlyOnItsOwnGpus() {
        String first = running("select=1:ngpus=1:host=n1");
        qsig("suspend", first);
        String second = running("select=1:ngpus=1:host=n1");
        qsig("resume", first);
        assertThat(states(first)).isEqualTo("S");

        qdel(second);
        assertThat(states(first)).isEqualTo("R");
    }

    @Test
    void anExclusiveJobSharesWhileSuspendedAndResumesOnlyAlone() {
        list("ncpus");
        String alone = running("select=1:ncpus=1:mem=1gb:host=n1", "place=exclhost");
        qsig("suspend", alone);
        assertThat(node("n1", "state")).isEqualTo("free");
        String other = running("select=1:ncpus=1:host=n1", "place=excl");
        qsig("resume", alone);
        assertThat(states(alone)).isEqualTo("S");

        qdel(other);
        assertThat(states(alone) + node("n1", "state")).isEqualTo("Rjob-exclusive");
    }

    @Test
    void retainedAmountsCountAgainstLimitsAndTheSuspendedJobDoesNot() {
        list("ncpus");
        server("max_run_res.mem=[u:alice=6gb]", "max_run=[u:alice=1]", "max_run_res.ncpus=[u:alice=4]");
        String low = running(LOW);
        qsig("suspend", low);
        assertThat(states(qsub("mem=1gb"), qsub(BOB, "select=1:mem=1gb:host=n2")))
                .isEqualTo("QR");

        String small = running("select=1:ncpus=1:host=n3");
        qsig("resume", low);
        assertThat(states(low)).isEqualTo("S");
        qdel(small);
        assertThat(states(low)).isEqualTo("R");
    }

    @Test
    void maintenanceClosesTheVnodeUntilItsLastJobResumesAndOutlivesARestart() {
        list("ncpus");
        String first = running("select=1:ncpus=1:mem=6gb:host=n1");
        String second = running("select=1:ncpus=1:host=n1");
        qsig("admin-suspend", first);
        qsig("admin-suspend", second);
        restart();
        String waiting = qsub("select=1:ncpus=1:host=n1");
        assertThat(node("n1", "state") + " " + assignedOn("n1")).isEqualTo("maintenance 0 6291456kb");
        assertRefused(15177, () -> qsig("resume", first));
        assertRefused(15044, () -> call(new Call.RunJob(waiting, "(n1:ncpus=1)")));

        qsig("admin-resume", first);
        assertThat(states(first, second, waiting) + node("n1", "state")).isEqualTo("RSQmaintenance");
        qdel(second);
        assertThat(states(waiting) + node("n1", "state")).isEqualTo("Rfree");
    }

    @Test
    void adminResumeNeedsNoSchedulerAndIsRefusedWithoutRoom() {
        site.split();
        licences(1);
        String job = running("lic=1");
        qsig("admin-suspend", job);
        String rival = running("-queue=q1", "lic=1");
        server("scheduling=false");
        assertRefused(15044, () -> qsig("admin-resume", job));

        qdel(rival);
        site.set(ObjectKind.NODE, "n1", "resources_available.ncpus=0");
        assertRefused(15044, () -> qsig("admin-resume", job));
        site.set(ObjectKind.NODE, "n1", "resources_available.ncpus=1");
        qsig("admin-resume", job);
        assertThat(states(job)).isEqualTo("R");
    }

    @Test
    void aJobInAReservationReleasesOnlyToThatReservation() {
        list("ncpus");
        String queue = ReservationSite.queueOf(reservations.reserve(2, 1000, "1:ncpus=4:mem=6gb:host=n1"));
        pass(3);
        String inside = qsub(SimulatedCluster.ROOT, "-queue=" + queue, "select=1:ncpus=4:mem=2gb");
        qsig("suspend", inside);
        assertThat(assignedOn("n1")).isEqualTo("4 6291456kb");

        String outside = urgent("select=1:ncpus=1:host=n1");
        String neighbour = qsub(SimulatedCluster.ROOT, "-queue=" + queue, "select=1:ncpus=2:mem=4gb");
        qsig("resume", inside);
        assertThat(states(inside, outside, neighbour)).isEqualTo("SQR");
        qdel(neighbour);
        assertThat(states(inside, outside)).isEqualTo("RQ");
    }

    @Test
    void whatAJobRetainsIsBookedUntilItsResumptionAndItsWalltimeAreOver() {
        list("ncpus");
        String low = running(LOW, "walltime=100");
        pass(40);
        qsig("suspend", low);
        running("select=1:ncpus=4:host=n1", "walltime=200");
        assertThat(reservations.ask(100_000, 10, "1:ncpus=1:mem=4gb:host=n1")).endsWith("DENIED");

        qsig("resume", low);
        assertThat(reservations.ask(255, 10, "1:ncpus=1:mem=4gb:host=n1")).endsWith("DENIED");
        assertThat(reservations.ask(260, 10, "1:ncpus=1:mem=4gb:host=n1")).endsWith("CONFIRMED");
    }

    @ParameterizedTest
    @CsvSource({"false, SR", "true, RQ"})
    void enforcedResumptionLetsOnlyShortJobsUseWhatAVictimWaitsFor(boolean enforced, String expected) {
        sched("sched_preempt_enforce_resumption=" + enforced);
        String low = running(LOW, "walltime=1000");
        String fast = urgent("select=1:ncpus=2:host=n1", "walltime=100");
        String lengthy = qsub("select=1:host=n1", "walltime=500");
        assertThat(job(lengthy, "comment").contains("conflict with reservation or top job"))
                .isEqualTo(enforced);
        qdel(running("select=1:host=n1", "walltime=50"));
        qdel(fast);

        assertThat(states(low, lengthy)).isEqualTo(expected);
    }

    @Test
    void aTopJobThatNeedsRetainedMemoryIsExpectedAfterItsHolderHasResumedAndEnded() {
        list("ncpus");
        sched("strict_ordering=true");
        running(LOW, "walltime=1000");
        pass(400);
        urgent("select=1:ncpus=4:host=n1", "walltime=100");

        assertThat(job(qsub(LOW, "walltime=10"), "estimated.start_time")).isEqualTo(reservations.time(700));
    }
}
