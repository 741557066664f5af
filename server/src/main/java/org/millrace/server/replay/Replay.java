package org.millrace.server.replay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.snapshot.SnapshotCatalog;
import org.millrace.server.snapshot.SnapshotReader;

/** Rebuilds shards' states on the heap, and can take each one on to any later event. */
public final class Replay implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private final Map<ShardId, EventReader> readers = new HashMap<>();
    private final Map<ShardId, ReplayedShard> shards = new LinkedHashMap<>();
    private final Map<ShardId, Queue<LoggedEvent>> unapplied = new HashMap<>();

    private final SnapshotHeader base;

    /** Begins at the oldest snapshot, and returns once every event that is committed now has been applied. */
    public Replay(KafkaAccess kafka, Wire wire, List<ShardId> ids, Consumer<String> progress) {
        base = new SnapshotCatalog(kafka, wire).oldest();
        Map<ShardId, MemoryStore> stores = ids.stream().collect(Collectors.toMap(id -> id, id -> new MemoryStore()));
        new SnapshotReader(kafka, wire, base)
                .rows(
                        ids,
                        key -> true,
                        (id, key, row) -> requireNonNull(stores.get(id)).put(key, row))
                .read(progress);
        for (ShardId id : ids) {
            shards.put(id, new ReplayedShard(id, requireNonNull(stores.get(id))));
            unapplied.put(id, new ArrayDeque<>());
        }
        try {
            for (List<ShardId> ofOneKind :
                    ids.stream().collect(Collectors.groupingBy(ShardId::kind)).values()) {
                EventReader reader = EventReader.after(kafka, wire, base.positionsOf(ofOneKind), true);
                ofOneKind.forEach(id -> readers.put(id, reader));
            }
            readInParallel(new ReplayProgress(progress));
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** Gives the events in the order of their times. */
    static void readAll(EventReader reader, Consumer<LoggedEvent> applier, Consumer<String> progress) {
        ReplayProgress tally = new ReplayProgress(progress);
        while (!reader.isCaughtUp()) {
            List<LoggedEvent> batch = reader.poll(POLL);
            batch.forEach(applier);
            tally.add(reader, batch.size());
        }
        tally.finish();
    }

    /** Each reader has a thread of its own. All have ended when this returns or throws. */
    private void readInParallel(ReplayProgress tally) {
        Executor threadEach = task -> new Thread(task, "replay").start();
        CompletableFuture<?>[] readings = Set.copyOf(readers.values()).stream()
                .map(reader -> CompletableFuture.runAsync(() -> catchUp(reader, tally), threadEach))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(readings).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
        tally.finish();
    }

    private void catchUp(EventReader reader, ReplayProgress tally) {
        while (!reader.isCaughtUp()) {
            List<LoggedEvent> batch = reader.pollUnmerged(POLL);
            batch.forEach(event -> shard(event.shard()).apply(event));
            tally.add(reader, batch.size());
        }
    }

    public Set<ShardId> ids() {
        return shards.keySet();
    }

    public ReplayedShard shard(ShardId id) {
        return requireNonNull(shards.get(id));
    }

    public long eventsApplied() {
        return shards.keySet().stream()
                .mapToLong(id -> shard(id).sequence() - base.positionOf(id).sequence())
                .sum();
    }

    /** The snapshot that it began at. */
    public SnapshotHeader base() {
        return base;
    }

    /** Applies one shard's events up to this one, or as many as are committed in time. */
    void advance(ShardId id, long sequence, Duration patience) {
        ReplayedShard shard = shard(id);
        Instant deadline = Instant.now().plus(patience);
        while (shard.sequence() < sequence && Instant.now().isBefore(deadline)) {
            LoggedEvent next = waitingFor(id).poll();
            if (next == null) {
                requireNonNull(readers.get(id))
                        .poll(POLL)
                        .forEach(event -> waitingFor(event.shard()).add(event));
            } else {
                shard.apply(next);
            }
        }
    }

    private Queue<LoggedEvent> waitingFor(ShardId id) {
        return requireNonNull(unapplied.get(id));
    }

    @Override
    public void close() {
        Set.copyOf(readers.values()).forEach(EventReader::close);
    }
}
