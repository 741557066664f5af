package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Who may make a reservation, who may use one, and which sched is asked first. */
class ReservationAccessTest {
    private static final Identity ALICE = new Identity("alice", "head", List.of("staff"));
    private static final Identity BOB = new Identity("bob", "login", List.of("guests"));

    private final ReservationSite desk = new ReservationSite();
    private final PartitionedSite site = desk.site;

    @ParameterizedTest
    @ValueSource(strings = {"Authorized_Groups=staff", "Authorized_Hosts=head"})
    void aJobMustPassEachListThatIsGiven(String list) {
        String id = desk.reserve(60, 60, "1", "Authorized_Users=alice@*,bob@*", list);
        Call job = ReservationSite.job(ReservationSite.queueOf(id), "select=1");

        assertThat(desk.stateOf(site.cluster.complete(ALICE, job))).isEqualTo("Q");
        assertThatThrownBy(() -> site.cluster.complete(BOB, job)).isInstanceOf(PbsException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "acl_resv_group_enable, acl_resv_groups=staff, RESERVATION_GROUP",
        "acl_resv_host_enable, acl_resv_hosts=head, RESERVATION_HOST"
    })
    void theServersListsSayWhoMayReserve(String enable, String list, PbsError refusal) {
        site.set(ObjectKind.SERVER, "", enable + "=true", list);
        Call ask = new Call.SubmitReservation(desk.wish(60, 60, "1"), "", List.of(), 10);

        assertThat(site.cluster.complete(ALICE, ask)).endsWith(" CONFIRMED");
        PartitionedSite.assertRefused(refusal.code(), () -> site.cluster.complete(BOB, ask));
    }

    @Test
    void theDefaultSchedIsAskedFirstAndTheOthersByName() {
        Map.of("n2", "z", "n3", "a", "n4", "off")
                .forEach((node, sched) -> site.set(ObjectKind.NODE, node, "partition=of_" + sched));
        site.create(ObjectKind.SCHED, "z", "partition=of_z", "scheduling=true");
        site.create(ObjectKind.SCHED, "a", "partition=of_a", "scheduling=true");
        site.create(ObjectKind.SCHED, "off", "partition=of_off");

        assertThat(Stream.generate(() -> desk.reserve(60, 60, "1:ncpus=4"))
                        .limit(3)
                        .toList())
                .map(id -> desk.show(id, "partition"))
                .containsExactly("pbs-default", "of_a", "of_z");
        assertThat(desk.ask(60, 60, "1:ncpus=4")).endsWith("DENIED");
    }
}
