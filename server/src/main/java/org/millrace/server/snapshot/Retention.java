package org.millrace.server.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.lang3.Range;
import org.millrace.model.config.Config;
import org.millrace.schemas.snapshot.SnapshotHeader;

/** When a snapshot is due, and what may be trimmed, under the server's {@code event_history_duration}. */
public record Retention(Duration length) {
    /** Each such part has a snapshot, and the log is trimmed by a part or more at a time. */
    private static final int PARTS = 8;

    private static final Duration LONGEST = Duration.ofDays(365_000);

    /** So few are replayed in about a second. */
    private static final long LEAST_EVENTS = 50_000;

    /** The events since a snapshot then take less time to replay than its rows take to read. */
    private static final int ROWS_FOR_AN_EVENT = 10;

    private static final Duration KAFKAS_SEGMENT_AGE = Duration.ofDays(7);
    private static final Duration KAFKAS_TOMBSTONE_LIFE = Duration.ofDays(1);
    private static final Duration LEAST_SEGMENT_AGE = Duration.ofSeconds(30);

    /** Longer than Kafka Streams keeps a store that it does not feed. */
    static final Duration LEAST_TOMBSTONE_LIFE = Duration.ofMinutes(15);

    public static Retention of(Config config) {
        long seconds = config.server().number("event_history_duration").orElseThrow();
        return new Retention(Duration.ofSeconds(Math.min(seconds, LONGEST.toSeconds())));
    }

    /**
     * @param age of the newest snapshot, or of the log if it has none
     * @param events since then
     * @param rows that a snapshot would hold
     */
    boolean isSnapshotDue(Duration age, long events, long rows) {
        return events >= Math.max(LEAST_EVENTS, rows / ROWS_FOR_AN_EVENT)
                || (events > 0 && age.compareTo(length.dividedBy(PARTS)) >= 0);
    }

    /** The one that is to be the oldest, given all in their order. It seldom changes, as a backup then starts again. */
    SnapshotHeader oldestNeeded(List<SnapshotHeader> kept, Instant now) {
        if (kept.get(0).takenAt().plus(length).plus(length.dividedBy(PARTS)).isAfter(now)) {
            return kept.get(0);
        }
        return kept.stream()
                .filter(header -> !header.takenAt().plus(length).isAfter(now))
                .reduce((older, newer) -> newer)
                .orElse(kept.get(0));
    }

    /** Kafka frees and compacts only whole segments, and none that it still writes to. */
    Duration segmentAge() {
        return Range.of(LEAST_SEGMENT_AGE, KAFKAS_SEGMENT_AGE).fit(length.dividedBy(PARTS));
    }

    /** How long a compacted topic remembers that a key was deleted. */
    Duration tombstoneLife() {
        return Range.of(LEAST_TOMBSTONE_LIFE, KAFKAS_TOMBSTONE_LIFE).fit(length.multipliedBy(2));
    }
}
