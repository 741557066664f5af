package org.millrace.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;

class RetentionTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Retention retention = new Retention(Duration.ofMinutes(80));

    @Test
    void nothingIsTrimmedUntilASnapshotIsAsOldAsTheRetention() {
        List<SnapshotHeader> kept = List.of(SnapshotHeader.EMPTY, takenAt(10), takenAt(20));

        assertThat(retention.oldestNeeded(kept, minute(89))).isEqualTo(SnapshotHeader.EMPTY);
        assertThat(retention.oldestNeeded(kept, minute(90))).isEqualTo(takenAt(10));
    }

    @Test
    void aLogWithManySnapshotsIsTrimmedAnEighthAtATime() {
        List<SnapshotHeader> kept =
                IntStream.range(0, 90).mapToObj(RetentionTest::takenAt).toList();

        assertThat(retention.oldestNeeded(kept, minute(89))).isEqualTo(takenAt(0));
        assertThat(retention.oldestNeeded(kept, minute(90))).isEqualTo(takenAt(10));
    }

    @Test
    void theNewestSnapshotStaysHoweverOld() {
        assertThat(retention.oldestNeeded(List.of(takenAt(0), takenAt(5)), minute(100_000)))
                .isEqualTo(takenAt(5));
    }

    @Test
    void aSnapshotIsDueAfterManyEventsOrAnEighthOfTheRetentionButNeverForNothing() {
        assertThat(retention.isSnapshotDue(Duration.ZERO, 50_000, 0)).isTrue();
        assertThat(retention.isSnapshotDue(Duration.ZERO, 50_000, 3_000_000)).isFalse();
        assertThat(retention.isSnapshotDue(Duration.ofMinutes(9), 1, 0)).isFalse();
        assertThat(retention.isSnapshotDue(Duration.ofMinutes(10), 1, 3_000_000))
                .isTrue();
        assertThat(retention.isSnapshotDue(Duration.ofDays(1), 0, 0)).isFalse();
    }

    @Test
    void segmentsAndTombstonesKeepWithinTheirBoundsAndMayReachThem() {
        assertThat(new Retention(Duration.ofSeconds(1)).segmentAge()).hasSeconds(30);
        assertThat(new Retention(Duration.ofDays(56)).segmentAge()).hasDays(7);
        assertThat(new Retention(Duration.ofDays(90)).segmentAge()).hasDays(7);
        assertThat(new Retention(Duration.ofHours(1)).tombstoneLife()).hasHours(2);
        assertThat(new Retention(Duration.ofHours(12)).tombstoneLife()).hasDays(1);
    }

    private static SnapshotHeader takenAt(int minute) {
        ShardPosition position = new ShardPosition(ShardId.ADMISSION, minute + 1, minute(minute));
        return new SnapshotHeader(SnapshotHeader.FORMAT, minute(minute), List.of(position), List.of());
    }

    private static Instant minute(int minute) {
        return START.plus(Duration.ofMinutes(minute));
    }
}
