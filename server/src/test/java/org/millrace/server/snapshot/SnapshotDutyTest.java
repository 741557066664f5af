package org.millrace.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SnapshotDutyTest {
    private static final Instant NOW = Instant.parse("2030-01-31T12:00:00Z");

    @Test
    void aLongRestIsCutShortButIsNeverShorterThanTheSnapshot() {
        assertThat(SnapshotDuty.restAfter(Duration.ofSeconds(1))).hasSeconds(9);
        assertThat(SnapshotDuty.restAfter(Duration.ofSeconds(12))).hasSeconds(30);
        assertThat(SnapshotDuty.restAfter(Duration.ofSeconds(100))).hasSeconds(100);
    }

    @Test
    void aSnapshotIsNamedByThePresentMillisecond() {
        assertThat(SnapshotDuty.nextName(NOW.minusSeconds(60), NOW.minusSeconds(1), NOW.plusNanos(500)))
                .isEqualTo(NOW);
    }

    @Test
    void twoTriesBehindAnEventFromAClockThatIsAheadGetDifferentNames() {
        Instant ahead = NOW.plusSeconds(20);

        Instant first = SnapshotDuty.nextName(Instant.EPOCH, ahead, NOW);
        Instant second = SnapshotDuty.nextName(first, ahead, NOW.plusSeconds(5));

        assertThat(first).isEqualTo(ahead);
        assertThat(second).isAfter(first);
    }
}
