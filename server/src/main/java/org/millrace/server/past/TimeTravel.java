package org.millrace.server.past;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.owner.ShardState;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventFeed;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.HistoryGone;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.events.RecentCheckpoints;
import org.millrace.server.snapshot.KeptLog;

/** Makes the read model of a past moment, from the nearest checkpoint or snapshot and the events after it. */
public final class TimeTravel {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A caller's clock may be this far ahead when it says "now". */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

    /** Reading so many entries of a snapshot takes as long as replaying one event. */
    private static final int ENTRIES_FOR_AN_EVENT = 5;

    /** A model that is settled answers later questions about its moment too. */
    private record Visit(Instant moment, SoftReference<ReadModel> model) {}

    private final KeptLog log;
    private final EventFeed events;
    private final Function<Instant, LiveFacts> factsAt;
    private final HeapRoom room = new HeapRoom();

    /** Kept apart from the present's, so that a walk through the past does not push those out. */
    private final RecentCheckpoints visited = new RecentCheckpoints();

    /** One journey at a time, which bounds what they take of processors and heap. */
    private final Lock turn = new ReentrantLock(true);

    private @Nullable Visit last;

    public TimeTravel(KeptLog log, EventFeed events, Function<Instant, LiveFacts> factsAt) {
        this.log = log;
        this.events = events;
        this.factsAt = factsAt;
    }

    /** @throws PbsException if the moment is yet to come, or the log does not reach back to it */
    public ReadModel to(Instant moment) {
        if (moment.isAfter(Instant.now().plus(CLOCK_SKEW))) {
            throw PbsError.INVALID_REQUEST.saying(moment + " is in the future");
        }
        awaitTurn();
        try {
            Instant start = log.extent().start().orElseGet(Instant::now);
            if (moment.isBefore(start)) {
                throw HistoryGone.before(start);
            }
            return Optional.ofNullable(last)
                    .filter(visit -> visit.moment().equals(moment))
                    .map(visit -> visit.model().get())
                    .orElseGet(() -> travel(moment));
        } catch (KafkaException unreachable) {
            throw PbsError.UNAVAILABLE.exception().advising(String.valueOf(unreachable.getMessage()));
        } finally {
            turn.unlock();
        }
    }

    private void awaitTurn() {
        try {
            if (!turn.tryLock(20, TimeUnit.SECONDS)) {
                throw PbsError.RATE_LIMITED.exception().advising("other questions about the past are being answered");
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw PbsError.UNAVAILABLE.exception();
        }
    }

    private ReadModel travel(Instant moment) {
        ReadModel present = events.current();
        Checkpoint latest = present.checkpoint();
        if (!latest.latestEventAt().isAfter(moment)) {
            return present.pastFrom(latest, factsAt.apply(moment));
        }
        Checkpoint base = baseFor(moment);
        ReadModel past = present.pastFrom(base, factsAt.apply(moment));
        List<ShardPosition> behind = base.positionsOf(log.layout().allShards(present.config())).stream()
                .filter(latest::isAheadOf)
                .toList();
        replay(past, behind, moment);
        visited.add(past.checkpoint());
        // An event of that moment may still be on its way, in a transaction that is open.
        boolean isSettled = moment.plus(Duration.ofMinutes(1)).isBefore(Instant.now());
        last = isSettled ? new Visit(moment, new SoftReference<>(past)) : null;
        return past;
    }

    private Checkpoint baseFor(Instant moment) {
        List<SnapshotHeader> kept = log.catalog().kept();
        SnapshotHeader stored = kept.stream()
                .filter(header -> !header.takenAt().isAfter(moment))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> HistoryGone.before(kept.get(0).takenAt()));
        visited.forgetBefore(kept.get(0));
        long worthReplaying = stored.entries() / ENTRIES_FOR_AN_EVENT;
        return Stream.of(events.checkpoints(), visited)
                .flatMap(checkpoints -> checkpoints.nearestBefore(moment).stream())
                .filter(checkpoint ->
                        checkpoint.events() >= stored.events() - worthReplaying && checkpoint.follows(kept.get(0)))
                .max(Comparator.comparingLong(Checkpoint::events))
                .orElseGet(() -> load(stored));
    }

    private Checkpoint load(SnapshotHeader snapshot) {
        room.require(snapshot.entries());
        Checkpoint loaded =
                log.readerOf(snapshot).readCheckpoint(log.layout(), key -> !ShardState.isReceipt(key), progress -> {});
        visited.add(loaded);
        return loaded;
    }

    private void replay(ReadModel past, List<ShardPosition> from, Instant moment) {
        if (from.isEmpty()) {
            return;
        }
        // While the reader connects and fetches. If this fails, so does the shard's first event.
        var unused = CompletableFuture.runAsync(() -> from.forEach(position -> past.buildIndexes(position.shard())));
        try (EventReader reader = EventReader.between(log.kafka(), log.wire(), from, moment)) {
            while (!reader.isCaughtUp()) {
                List<LoggedEvent> batch = reader.pollUnmerged(POLL);
                room.require(batch.size());
                batch.forEach(event -> past.apply(event.shard(), event.record()));
            }
        }
    }
}
