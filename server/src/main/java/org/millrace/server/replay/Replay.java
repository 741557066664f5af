package org.millrace.server.replay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.kafka.KafkaAccess;

/** Rebuilds shards' states on the heap, and can take each one on to any later event. */
public final class Replay implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private final EventReader reader;
    private final Map<ShardId, ReplayedShard> shards = new LinkedHashMap<>();
    private final Map<ShardId, Queue<LoggedEvent>> unapplied = new HashMap<>();

    /** Returns once every event that is committed now has been applied. */
    public Replay(KafkaAccess kafka, Wire wire, List<ShardId> ids, Consumer<String> progress) {
        for (ShardId id : ids) {
            shards.put(id, new ReplayedShard(id));
            unapplied.put(id, new ArrayDeque<>());
        }
        reader = new EventReader(kafka, wire, EventReader.beginnings(ids), true);
        try {
            readAll(reader, event -> shard(event.shard()).apply(event), progress);
        } catch (RuntimeException failure) {
            reader.close();
            throw failure;
        }
    }

    static void readAll(EventReader reader, Consumer<LoggedEvent> applier, Consumer<String> progress) {
        long start = System.nanoTime();
        long secondsTold = 0;
        long events = 0;
        while (!reader.isCaughtUp()) {
            List<LoggedEvent> batch = reader.poll(POLL);
            batch.forEach(applier);
            events += batch.size();
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
            if (seconds > secondsTold) {
                secondsTold = seconds;
                progress.accept("Replayed " + events + " events, " + reader.percentRead() + "%");
            }
        }
        progress.accept(
                String.format(Locale.ROOT, "Replayed %d events in %.1f s", events, (System.nanoTime() - start) / 1e9));
    }

    public Set<ShardId> ids() {
        return shards.keySet();
    }

    public ReplayedShard shard(ShardId id) {
        return requireNonNull(shards.get(id));
    }

    public long eventsApplied() {
        return shards.values().stream().mapToLong(ReplayedShard::sequence).sum();
    }

    /** Applies one shard's events up to this one, or as many as are committed in time. */
    void advance(ShardId id, long sequence, Duration patience) {
        ReplayedShard shard = shard(id);
        Instant deadline = Instant.now().plus(patience);
        while (shard.sequence() < sequence && Instant.now().isBefore(deadline)) {
            LoggedEvent next = waitingFor(id).poll();
            if (next == null) {
                reader.poll(POLL).forEach(event -> waitingFor(event.shard()).add(event));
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
        reader.close();
    }
}
