package org.millrace.server.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.ModelContents;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventFeed;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the admission owner does for all: it takes the snapshots that are due, and trims the log behind them. */
final class SnapshotDuty {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotDuty.class);

    /** After a snapshot it rests for so many times as long as that took. */
    private static final int REST_FACTOR = 9;

    /** A start replays all that has happened during a rest, so in a large cluster it is cut short. */
    private static final Duration LONG_REST = Duration.ofSeconds(30);

    private record Pace(Retention retention, List<ShardId> shards) {}

    private final KeptLog log;
    private final EventFeed events;
    private final LogTrimmer trimmer;
    private Instant restUntil = Instant.EPOCH;
    private Instant lastName = Instant.EPOCH;
    private SnapshotHeader trimmedTo = SnapshotHeader.EMPTY;
    private @Nullable Pace paced;

    SnapshotDuty(KeptLog log, EventFeed events) {
        this.log = log;
        this.events = events;
        trimmer = new LogTrimmer(log.kafka(), log.catalog());
    }

    /** @param kept as they were before the read model last passed its barrier */
    void attend(List<SnapshotHeader> kept, Instant now) {
        Config config = events.latest().config();
        Retention retention = Retention.of(config);
        SnapshotHeader newest = kept.get(kept.size() - 1);
        lastName = ObjectUtils.max(lastName, newest.takenAt());
        if (now.isAfter(restUntil) && isDue(retention, newest, now)) {
            take();
        }
        SnapshotHeader oldest = retention.oldestNeeded(kept, now);
        if (!oldest.equals(kept.get(0))) {
            log.readerOf(oldest).requireWhole();
        }
        trimTo(oldest);
        Pace pace = new Pace(retention, log.layout().allShards(config));
        if (!pace.equals(paced)) {
            trimmer.pace(retention, pace.shards());
            paced = pace;
        }
    }

    private boolean isDue(Retention retention, SnapshotHeader newest, Instant now) {
        Checkpoint present = events.latest().checkpoint();
        Instant since = newest.isEmpty() ? log.extent().lastKnownStart().orElse(now) : newest.takenAt();
        return retention.isSnapshotDue(
                Duration.between(since, now), present.events() - newest.events(), present.rows());
    }

    private void take() {
        Instant begun = Instant.now();
        ModelContents contents = events.committed().contents();
        Instant takenAt = nextName(lastName, contents.checkpoint().latestEventAt(), Instant.now());
        lastName = takenAt;
        // An answer is noted a moment after its event is applied.
        var unused = events.committed();
        SnapshotHeader header = SnapshotWriter.write(
                log.kafka(), log.wire(), takenAt, contents, events.answers().recent());
        log.catalog().announce(header);
        Duration took = Duration.between(begun, Instant.now());
        restUntil = Instant.now().plus(restAfter(took));
        LOG.info(
                "Took a snapshot of {} entries, after {} events, in {} ms",
                header.entries(),
                header.events(),
                took.toMillis());
    }

    static Duration restAfter(Duration took) {
        return ObjectUtils.max(took, ObjectUtils.min(LONG_REST, took.multipliedBy(REST_FACTOR)));
    }

    /** Pieces are found by this time, so those of a try that failed must not share it with the next. */
    static Instant nextName(Instant lastName, Instant latestEventAt, Instant now) {
        return ObjectUtils.max(now.truncatedTo(ChronoUnit.MILLIS), latestEventAt, lastName.plusMillis(1));
    }

    /** Deletes the events that led to this snapshot, and the snapshots before it. */
    private void trimTo(SnapshotHeader oldest) {
        if (!oldest.isEmpty() && !oldest.equals(trimmedTo)) {
            trimmer.trimTo(oldest);
            trimmedTo = oldest;
            LOG.info("Trimmed the log to the snapshot of {}", oldest.takenAt());
        }
    }
}
