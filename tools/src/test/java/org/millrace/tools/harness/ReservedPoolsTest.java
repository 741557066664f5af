package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;

/** Reservations that hold licences as well as vnodes. */
class ReservedPoolsTest {
    private static final String TWO_SEATS = "Resource_List.seats=2";

    private final ReservationSite desk = new ReservationSite();
    private final PartitionedSite site = desk.site;

    @BeforeEach
    void offerThreeSeats() {
        site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        site.set(ObjectKind.SERVER, "", "resources_available.seats=3");
    }

    @Test
    void onlyWhatThePoolHasLeftThenIsConfirmed() {
        assertThat(desk.ask(100, 100, "1", "Resource_List.seats=4")).endsWith("DENIED");
        desk.submit("workq", "seats=2", "walltime=50");
        assertThat(desk.ask(40, 100, "1", TWO_SEATS)).endsWith("DENIED");

        String first = desk.reserve(100, 100, "1", TWO_SEATS);
        assertThat(desk.ask(150, 100, "1", TWO_SEATS)).endsWith("DENIED");
        desk.reserve(200, 100, "1", TWO_SEATS);
        assertThat(desk.alter(first, "reserve_duration=150")).endsWith("DENIED");
    }

    @Test
    void theServerCountsARunningOneAndNotItsJobsAgain() {
        Supplier<List<String>> assigned = () -> Stream.of("ncpus", "seats")
                .map(resource -> site.show(ObjectKind.SERVER, "head", "resources_assigned." + resource))
                .toList();
        desk.submit("workq", "ncpus=1", "seats=1");
        String id = desk.reserve(2, 60, "1:ncpus=4", TWO_SEATS);
        desk.submit(id, "ncpus=2", "seats=1");
        assertThat(assigned.get()).containsExactly("1", "1");

        site.pass(2);

        assertThat(assigned.get()).containsExactly("5", "3");
    }

    @Test
    void everyOccurrenceNeedsItsSeats() {
        desk.reserve(125, 10, "1", TWO_SEATS);

        assertThat(desk.ask(2, 10, "1", TWO_SEATS, "reserve_rrule=FREQ=MINUTELY;COUNT=3", "reserve_timezone=UTC"))
                .endsWith("DENIED");
    }

    @Test
    void otherJobsLeaveItsSeatsAndItsOwnTakeNoMore() {
        String id = desk.reserve(20, 60, "1:ncpus=4", TWO_SEATS);
        String tooLong = desk.submit("workq", "seats=2", "walltime=30");
        String brief = desk.submit("workq", "seats=2", "walltime=10");
        String inside = desk.submit(id, "seats=2");
        String beyond = desk.submit(id, "seats=1");
        assertThat(Stream.of(tooLong, brief).map(desk::stateOf)).containsExactly("Q", "R");

        site.end(brief);
        site.pass(21);
        assertThat(Stream.of(tooLong, inside, beyond).map(desk::stateOf)).containsExactly("Q", "R", "Q");
        assertThat(desk.stateOf(desk.submit("workq", "seats=1"))).isEqualTo("R");
    }

    @Test
    void theJobsOfAnotherReservationLeaveThemToo() {
        desk.reserve(20, 60, "1", TWO_SEATS);
        String other = desk.reserve(1, 60, "1:ncpus=2");
        site.pass(2);

        assertThat(desk.stateOf(desk.submit(other, "seats=2"))).isEqualTo("Q");
        assertThat(desk.stateOf(desk.submit(other, "seats=1"))).isEqualTo("R");
    }

    @Test
    void aTopJobIsExpectedOnceTheyAreGivenBack() {
        site.set(ObjectKind.SCHED, "default", "strict_ordering=true");
        desk.reserve(20, 60, "1", TWO_SEATS);

        assertThat(site.job(desk.submit("workq", "seats=2", "walltime=30"), "estimated.start_time"))
                .isEqualTo(desk.time(80));
    }

    @Test
    void whatIsNotUsedUpCannotBeReserved() {
        PartitionedSite.assertRefused(15029, () -> desk.ask(20, 60, "1", "Resource_List.cput=10"));
    }
}
