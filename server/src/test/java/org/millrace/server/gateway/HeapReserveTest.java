package org.millrace.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.millrace.model.error.PbsException;

class HeapReserveTest {
    private double used;
    private double live;
    private int collections;
    private Instant now = Instant.parse("2030-01-31T12:00:00Z");
    private final HeapReserve reserve = new HeapReserve(() -> used, this::collect, () -> now);

    private void collect() {
        used = live;
        collections++;
    }

    private void assertRefuses() {
        assertThatThrownBy(reserve::checkRoomForJobs)
                .isInstanceOf(PbsException.class)
                .hasMessageContaining("memory is full");
    }

    @Test
    void aHeapWithRoomIsLeftAlone() {
        used = 0.9;

        reserve.checkRoomForJobs();

        assertThat(collections).isZero();
    }

    @Test
    void garbageKeepsNoJobOut() {
        used = 0.99;
        live = 0.5;

        assertThatCode(reserve::checkRoomForJobs).doesNotThrowAnyException();
    }

    @Test
    void aFullHeapRefusesJobsAndIsNotCollectedForEach() {
        used = 0.99;
        live = 0.9;

        assertRefuses();
        assertRefuses();

        assertThat(collections).isOne();
    }

    @Test
    void jobsAreTakenAgainOnceALaterCollectionFindsRoom() {
        used = 0.99;
        live = 0.9;
        assertRefuses();

        live = 0.5;
        now = now.plusSeconds(301);

        assertThatCode(reserve::checkRoomForJobs).doesNotThrowAnyException();
    }
}
