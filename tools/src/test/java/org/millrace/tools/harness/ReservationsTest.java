package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.JOB;
import static org.millrace.model.config.ObjectKind.NODE;
import static org.millrace.model.config.ObjectKind.QUEUE;
import static org.millrace.model.config.ObjectKind.RESERVATION;
import static org.millrace.model.config.ObjectKind.SERVER;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.projections.Listener;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.NodeCommand;

class ReservationsTest {
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));
    private static final Identity BOB = new Identity("bob", "head", List.of("guests"));
    private static final String UTC = "reserve_timezone=UTC";

    private final ReservationSite desk = new ReservationSite();
    private final PartitionedSite site = desk.site;

    @Test
    void jobsRunInsideItAndOthersKeepClear() {
        String id = desk.reserve(20, 60, "4:ncpus=4");
        String inside = desk.submit(id, "select=1:ncpus=4");
        String endless = desk.submit("workq", "select=1:ncpus=1");
        String brief = desk.submit("workq", "select=1:ncpus=1", "walltime=10");
        assertThat(Stream.of(inside, endless, brief).map(desk::stateOf)).containsExactly("Q", "Q", "R");
        site.end(brief);

        site.pass(20);

        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_RUNNING");
        assertThat(Stream.of(inside, endless).map(desk::stateOf)).containsExactly("R", "Q");
        assertThat(Stream.of("n1", "n2").map(node -> site.show(NODE, node, "resources_assigned.ncpus")))
                .containsOnly("4");
        assertThat(site.show(NODE, "n2", "resv")).isEqualTo(id);
    }

    @Test
    void itsEndDeletesItsJobsAndThenItsQueue() {
        String id = desk.reserve(1, 5, "1:ncpus=4");
        String running = desk.submit(id, "select=1:ncpus=4");
        String waiting = desk.submit(id, "select=1:ncpus=4");
        site.pass(3);
        assertThat(Stream.of(running, waiting).map(desk::stateOf)).containsExactly("R", "Q");

        site.pass(3);

        assertThat(desk.names(JOB)).containsExactly(running);
        assertThat(desk.stateOf(running)).isEqualTo("E");
        site.end(running);
        site.pass(5);
        assertThat(desk.names(RESERVATION)).isEmpty();
        assertThat(desk.names(QUEUE)).containsExactly("workq");
    }

    @Test
    void whatIsPromisedOrHeldForEverIsDenied() {
        desk.reserve(100, 100, "3:ncpus=4");
        assertThat(desk.ask(150, 100, "2:ncpus=4")).endsWith("DENIED");
        desk.submit("workq", "select=1:ncpus=1");
        assertThat(desk.ask(1000, 100, "4:ncpus=4")).endsWith("DENIED");
        assertThat(desk.names(RESERVATION)).hasSize(1);
    }

    @Test
    void onlyThoseListedMayUseItAndOnlyItsOwnerDeleteIt() {
        String id = site.cluster
                .complete(ALICE, new Call.SubmitReservation(desk.wish(60, 60, "1"), "", List.of(), 0))
                .replace(" UNCONFIRMED", "");
        Call job = ReservationSite.job(ReservationSite.queueOf(id), "select=1");
        assertRefused(15007, () -> site.cluster.complete(BOB, job));
        assertRefused(15007, () -> site.cluster.complete(BOB, new Call.DeleteReservation(id)));
        assertRefused(
                15156,
                () -> desk.site.cluster.complete(
                        ALICE, ReservationSite.job(ReservationSite.queueOf(id), "select=1", "place=excl")));
        assertRefused(15027, () -> site.delete(QUEUE, ReservationSite.queueOf(id)));
        assertRefused(15027, () -> site.delete(NODE, "n1"));

        desk.alter(id, "Authorized_Users=bob");

        assertThat(Stream.of(ALICE, BOB).map(user -> site.cluster.complete(user, job)))
                .hasSize(2);
        site.set(SERVER, "", "acl_resv_user_enable=true", "acl_resv_users=alice");
        assertRefused(
                15094,
                () -> site.cluster.complete(BOB, new Call.SubmitReservation(desk.wish(60, 60, "1"), "", List.of(), 0)));
    }

    @Test
    void badTimesAndRulesAreRefused() {
        assertRefused(15086, () -> desk.ask(-3600, 7200, "1"));
        assertRefused(15086, () -> desk.ask(60, 0, "1"));
        assertRefused(15134, () -> desk.ask(60, 60, "1", "reserve_rrule=FREQ=DAILY", UTC));
        assertRefused(15133, () -> desk.ask(60, 60, "1", "reserve_rrule=FREQ=OFTEN;COUNT=2", UTC));
        assertRefused(15130, () -> desk.ask(60, 4000, "1", "reserve_rrule=FREQ=HOURLY;COUNT=2", UTC));
        assertRefused(15135, () -> desk.ask(60, 60, "1", "reserve_rrule=FREQ=DAILY;COUNT=2", "reserve_timezone=Mars"));
        assertRefused(15086, () -> desk.ask(60, 1, "1", "reserve_rrule=FREQ=SECONDLY;COUNT=999999", UTC));
        assertRefused(15084, () -> site.call(new Call.DeleteReservation("R99")));
    }

    @Test
    void aStandingOneEndsRunningJobsEachTimeAndKeepsWaitingOnes() {
        String id = desk.reserve(2, 10, "4:ncpus=4", "reserve_rrule=FREQ=MINUTELY;COUNT=3", UTC);
        assertThat(desk.ask(125, 2, "1")).endsWith("DENIED");
        assertThat(desk.ask(20, 30, "1")).endsWith("CONFIRMED");
        String first = desk.submit(id, "select=4:ncpus=4");
        String second = desk.submit(id, "select=4:ncpus=4");
        assertRefused(15179, () -> desk.alter(id, "reserve_duration=70"));

        site.pass(13);
        assertThat(Stream.of(first, second).map(desk::stateOf)).containsExactly("E", "Q");
        assertThat(desk.show(id, "reserve_index")).isEqualTo("2");
        site.end(first);
        site.pass(50);

        assertThat(desk.stateOf(second)).isEqualTo("R");
    }

    @Test
    void aDeniedChangeLeavesItAsItWas() {
        String id = desk.reserve(2, 98, "4:ncpus=4");
        desk.reserve(200, 100, "1");
        assertThat(desk.alter(id, "reserve_end=" + desk.time(250))).endsWith("DENIED");
        assertThat(desk.show(id, "reserve_duration")).isEqualTo("98");
        assertThat(desk.alter(id, "reserve_end=" + desk.time(250), "Resource_List.select=3:ncpus=4"))
                .endsWith("CONFIRMED");
        assertThat(desk.show(id, "reserve_duration")).isEqualTo("248");

        desk.submit(id, "select=1");
        site.pass(3);
        assertRefused(15178, () -> desk.alter(id, "reserve_start=" + desk.time(50)));
        assertThat(desk.alter(id, "reserve_duration=500")).endsWith("CONFIRMED");
        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_RUNNING");
    }

    @Test
    void itLeavesAVnodeThatGoesOfflineOrIsDegraded() {
        String id = desk.reserve(100, 100, "3:ncpus=4");
        site.set(NODE, "n1", "state=offline");
        assertThat(desk.show(id, "resv_nodes")).isEqualTo("(n2:ncpus=4)+(n3:ncpus=4)+(n4:ncpus=4)");
        site.set(NODE, "n2", "state=offline");
        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_DEGRADED");
        site.set(NODE, "n1", "state=free");
        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_CONFIRMED");
    }

    @Test
    void aResourceThatItNamesCannotBeDeleted() {
        site.create(ObjectKind.RESOURCE, "fast", "type=boolean", "flag=h");
        String id = desk.reserve(100, 100, "1:fast=false");

        assertRefused(PbsError.RESOURCE_BUSY.code(), () -> site.delete(ObjectKind.RESOURCE, "fast"));

        site.call(new Call.DeleteReservation(id));
        site.delete(ObjectKind.RESOURCE, "fast");
        assertThat(desk.names(ObjectKind.RESOURCE)).isEmpty();
    }

    @Test
    void itLeavesAVnodeThatFails() {
        String id = desk.reserve(100, 100, "1:ncpus=4");

        site.cluster.report(Address.node("n1"), new NodeCommand.AgentSilent("n1"));
        site.cluster.settle();

        assertThat(desk.show(id, "resv_nodes")).isEqualTo("(n2:ncpus=4)");
    }

    @Test
    void itLeavesAVnodeThatHasShrunk() {
        String id = desk.reserve(100, 100, "6:ncpus=2");

        site.set(NODE, "n1", "resources_available.ncpus=1");
        assertThat(desk.show(id, "resv_nodes")).doesNotContain("n1");

        site.set(NODE, "n2", "resources_available.ncpus=3");
        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_DEGRADED");
    }

    @Test
    void aRunningOneKeepsTheVnodesOfItsJobs() {
        String id = desk.reserve(1, 100, "2:ncpus=2", "Resource_List.place=scatter");
        desk.submit(id, "select=1:ncpus=2");
        site.pass(2);
        site.set(NODE, "n2", "state=offline");
        assertThat(desk.show(id, "resv_nodes")).isEqualTo("(n1:ncpus=2)+(n3:ncpus=2)");
    }

    @Test
    void maintenanceTakesItsHostsFromOthers() {
        String id = desk.reserve(100, 100, "4:ncpus=4");
        Map<String, String> times =
                ReservationSite.attributes("reserve_start=" + desk.time(150), "reserve_duration=100");
        Call maintenance = new Call.SubmitReservation(times, "", List.of("n1"), 0);
        assertRefused(15007, () -> site.cluster.complete(ALICE, maintenance));
        assertRefused(15081, () -> site.call(new Call.SubmitReservation(times, "", List.of("n9"), 0)));

        String work = site.call(maintenance).replace(" CONFIRMED", "");

        assertThat(desk.show(work, "Resource_List.select")).isEqualTo("host=n1:ncpus=4");
        assertThat(desk.show(id, "reserve_substate")).isEqualTo("12");
        site.call(new Call.DeleteReservation(work));
        assertThat(desk.show(id, "reserve_state")).isEqualTo("RESV_CONFIRMED");
    }

    @Test
    void itIsOfferedToEachSchedAndNeverSpansPartitions() {
        site.split();
        String confined = site.call(new Call.SubmitReservation(desk.wish(300, 60, "2:ncpus=4"), "q1", List.of(), 10))
                .replace(" CONFIRMED", "");
        assertThat(desk.show(confined, "partition")).isEqualTo("P1");
        assertThat(desk.ask(900, 60, "3:ncpus=4")).endsWith("DENIED");
        assertThat(desk.show(desk.reserve(1, 60, "2:ncpus=4"), "partition")).isEqualTo("pbs-default");
        String second = desk.reserve(1, 60, "2:ncpus=4");
        assertRefused(15227, () -> site.unset(NODE, "n3", "partition"));

        String job = desk.submit(second, "select=1:ncpus=4");
        site.pass(2);

        assertThat(site.hostOf(job)).isEqualTo("n3");
    }

    @Test
    void withSchedulingOffItWaitsUnlessAManagerPlacesIt() {
        site.set(SERVER, "", "scheduling=false");
        Call ask = new Call.SubmitReservation(desk.wish(100, 60, "1:ncpus=4"), "", List.of(), 0);
        String placed = site.call(ask).replace(" UNCONFIRMED", "");
        String waiting = site.call(ask).replace(" UNCONFIRMED", "");
        site.call(new Call.ConfirmReservation(placed, "(n3:ncpus=4)"));
        assertRefused(15081, () -> site.call(new Call.ConfirmReservation(waiting, "(n3:ncpus=4)")));
        assertThat(desk.show(waiting, "reserve_state")).isEqualTo("RESV_UNCONFIRMED");

        site.set(SERVER, "", "scheduling=true");

        assertThat(Stream.of(placed, waiting).map(id -> desk.show(id, "resv_nodes")))
                .containsExactly("(n3:ncpus=4)", "(n1:ncpus=4)");
    }

    @Test
    void itsLifeIsAccountedFor() {
        StringBuilder types = new StringBuilder();
        site.cluster.truth().listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                types.append(record.type());
            }
        });
        desk.reserve(1, 2, "1");
        site.pass(4);
        site.call(new Call.DeleteReservation(desk.reserve(10, 2, "1")));
        assertThat(types).hasToString("UYBKUYk");
    }
}
