package org.millrace.scheduler.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.calendar.Span;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.Samples;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.supply.NodeRank;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

class CalendarTest {
    private static final PoolSizes NO_POOLS =
            new PoolSizes(new Config(List.of(Samples.object(ObjectKind.SERVER, "head", ""))));
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private final Ledger ledger = new Ledger(new MemoryStore());
    private final Bookings bookings = new Bookings();
    private Placer placer;

    @BeforeEach
    void twoNodes() {
        ledger.put(Samples.node("n1", "ncpus=4 mem=8gb"));
        ledger.put(Samples.node("n2", "ncpus=4 mem=8gb"));
        placer = new Placer(ledger, Samples.CATALOG, NodeRank.BY_PRIORITY);
    }

    @Test
    void aRunningJobFreesItsVnodesAtItsWalltime() {
        start("workq", "select=2:ncpus=4", 100);

        assertThat(fit("select=1:ncpus=4", 99, 200)).isEmpty();
        assertThat(fit("select=1:ncpus=4", 100, 200)).isEqualTo("(n1:ncpus=4)");
    }

    @Test
    void aJobPastItsWalltimeStillHoldsItsVnodesNow() {
        start("workq", "select=2:ncpus=4", 100);
        Calendar later = new Calendar(ledger, () -> placer, bookings, NO_POOLS, NOW.plusSeconds(150));

        assertThat(later.fit("", Samples.request("ncpus=1"), span(150, 160), "", List.of()))
                .isEmpty();
        assertThat(later.fit("", Samples.request("ncpus=1"), span(151, 160), "", List.of()))
                .isPresent();
    }

    @Test
    void aStartKeepsClearOfBookings() {
        book("R1", "select=2:ncpus=3", 100, 200);

        assertThat(start("workq", "select=1:ncpus=2", 101)).isEmpty();
        assertThat(start("workq", "select=1:ncpus=2", 100)).isEqualTo("(n1:ncpus=2)");
        assertThat(start("workq", "select=1:ncpus=1", 500)).isEqualTo("(n1:ncpus=1)");
        assertThat(start("workq", "select=1:ncpus=1", 500)).isEqualTo("(n2:ncpus=1)");
    }

    @Test
    void bookingsThatFollowEachOtherDoNotAddUp() {
        book("R1", "select=1:ncpus=3", 100, 200);
        book("R2", "select=1:ncpus=3", 200, 300);

        assertThat(fit("select=1:ncpus=1", 0, 400)).isEqualTo("(n1:ncpus=1)");
        assertThat(fit("select=1:ncpus=2", 0, 400)).isEqualTo("(n2:ncpus=2)");
    }

    @Test
    void anExclusiveBookingTakesWholeVnodes() {
        book("R1", "select=1:ncpus=1 place=excl", 100, 200);

        assertThat(fit("select=1:ncpus=1", 150, 160)).isEqualTo("(n2:ncpus=1)");
        bookings.remove("R1");
        assertThat(fit("select=1:ncpus=1", 150, 160)).isEqualTo("(n1:ncpus=1)");
    }

    @Test
    void aQueueIsConfinedToItsBooking() {
        book("R1", "select=1:ncpus=3:host=n2", 0, 200);
        book("R2", "select=1:ncpus=1", 100, 200);

        assertThat(start("R2", "select=1:ncpus=1", 10)).isEmpty();
        assertThat(start("R1", "select=1:ncpus=2:mem=1gb", 900)).isEqualTo("(n2:ncpus=2:mem=1048576kb)");
        assertThat(start("R1", "select=1:ncpus=2", 10)).isEmpty();
        assertThat(start("workq", "select=1:ncpus=1:host=n2", 50)).isEqualTo("(n2:ncpus=1)");
        assertThat(fit("select=1:ncpus=4:host=n2", 200, 300)).isEqualTo("(n2:ncpus=4)");
    }

    private String start(String queue, String resources, long seconds) {
        Optional<Allocation> placed = calendar()
                .fitNow(queue, Samples.request(resources), Duration.ofSeconds(seconds), List.of())
                .map(this::allocate);
        placed.ifPresent(allocation -> ledger.put(
                new Holding(
                        allocation,
                        JobId.of(allocation.id()),
                        1,
                        Samples.holder(queue, "alice"),
                        new TreeMap<>(Map.of("walltime", seconds)),
                        Place.Sharing.DEFAULT,
                        false,
                        Holding.GrantState.NONE,
                        null),
                NOW));
        return placed.map(Allocation::execVnode).orElse("");
    }

    private void book(String name, String resources, long from, long to) {
        Request request = Samples.request(resources);
        Allocation allocation = allocate(
                calendar().fit("", request, span(from, to), "", List.of()).orElseThrow());
        Booking booking =
                new Booking(name, span(from, to), allocation, request.place().sharing(), name);
        assertThat(calendar().holds(booking, List.of())).isTrue();
        bookings.put(name, List.of(booking));
    }

    private String fit(String resources, long from, long to) {
        return calendar()
                .fit("", Samples.request(resources), span(from, to), "", List.of())
                .map(picks -> allocate(picks).execVnode())
                .orElse("");
    }

    private Allocation allocate(List<Pick> picks) {
        return placer.allocate("p", 0, picks).orElseThrow();
    }

    private Calendar calendar() {
        return new Calendar(ledger, () -> placer, bookings, NO_POOLS, NOW);
    }

    private static Span span(long from, long to) {
        return new Span(NOW.plusSeconds(from), NOW.plusSeconds(to));
    }
}
