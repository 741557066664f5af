package org.millrace.server.events;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/**
 * Reads several shards' committed events as one stream: each shard's in their order, and merged by time. It is for one
 * thread. Its methods throw {@link KafkaException} if Kafka does not answer.
 */
public final class EventReader implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A shard that is this far ahead of the merge is not fetched from. */
    private static final int MOST_WAITING = 2000;

    private static final long UNKNOWN = -1;

    private final KafkaConsumer<String, byte[]> consumer;
    private final Wire wire;
    private final boolean follows;

    /** In the order in which a request passes the owners, which settles ties in time. */
    private final List<Lane> lanes = new ArrayList<>();

    private Instant until = Instant.MAX;

    /** Time spent waiting for Kafka since anything last came. */
    private Duration stalled = Duration.ZERO;

    private static final class Lane {
        private final ShardId shard;
        private final TopicPartition partition;
        private final long start;
        private final Queue<LoggedEvent> waiting = new ArrayDeque<>();
        private long position;
        private long end;

        /** Of the last event taken, once that is known. */
        private long sequence = UNKNOWN;

        /** The events up to this one are in a snapshot. */
        private long skipped;

        Lane(ShardId shard, long position) {
            this.shard = shard;
            this.partition = partitionOf(shard);
            this.position = position;
            this.start = position;
        }

        /** Its next event has not arrived, and may be older than any that has. */
        boolean holdsBack() {
            return waiting.isEmpty() && position < end;
        }

        Instant nextTime() {
            return waiting.element().record().at();
        }
    }

    /**
     * @param from the first offset to read of each shard
     * @param follows go on past the events that are committed now
     */
    public EventReader(KafkaAccess kafka, Wire wire, Map<ShardId, Long> from, boolean follows) {
        Map<ShardId, Long> ends = ends(kafka, from.keySet());
        this.wire = wire;
        this.follows = follows;
        from.forEach((shard, offset) -> lanes.add(new Lane(shard, offset)));
        lanes.sort(Comparator.<Lane, OwnerKind>comparing(lane -> lane.shard.kind())
                .thenComparing(lane -> lane.shard.toString()));
        consumer = kafka.newConsumer();
        consumer.assign(lanes.stream().map(lane -> lane.partition).toList());
        for (Lane lane : lanes) {
            lane.end = requireNonNull(ends.get(lane.shard));
            consumer.seek(lane.partition, lane.position);
        }
    }

    /** Reads the events that come after these positions. */
    public static EventReader after(KafkaAccess kafka, Wire wire, List<ShardPosition> positions, boolean follows) {
        return new EventReader(kafka, wire, offsetsOf(kafka, positions), follows).skipping(positions);
    }

    /**
     * Reads the events after these positions, and ends each shard's at the first that is later than a time. A shard's
     * clock may step back when it moves to another server, so later ones may be earlier, but none can be left out.
     */
    public static EventReader between(KafkaAccess kafka, Wire wire, List<ShardPosition> positions, Instant time) {
        EventReader reader = after(kafka, wire, positions, false);
        reader.until = time;
        return reader;
    }

    private EventReader skipping(List<ShardPosition> positions) {
        for (ShardPosition position : positions) {
            lanes.stream().filter(lane -> lane.shard.equals(position.shard())).forEach(lane -> {
                lane.sequence = position.sequence();
                lane.skipped = position.sequence();
            });
        }
        return this;
    }

    /** For each position, an offset that is at or shortly before its last event. */
    public static Map<ShardId, Long> offsetsOf(KafkaAccess kafka, Collection<ShardPosition> positions) {
        Map<TopicPartition, Long> found = kafka.offsetsAt(positions.stream()
                .collect(Collectors.toMap(position -> partitionOf(position.shard()), ShardPosition::at)));
        return positions.stream()
                .collect(Collectors.toMap(
                        ShardPosition::shard, position -> found.getOrDefault(partitionOf(position.shard()), 0L)));
    }

    /** The offsets of the oldest events that are kept. */
    public static Map<ShardId, Long> starts(KafkaAccess kafka, Collection<ShardId> shards) {
        Map<TopicPartition, Long> first =
                kafka.firstOffsets(shards.stream().map(EventReader::partitionOf).toList());
        return shards.stream()
                .collect(Collectors.toMap(shard -> shard, shard -> requireNonNull(first.get(partitionOf(shard)))));
    }

    /** A reader that follows takes in, from their start, those of these shards that are new to it. */
    public void include(Collection<ShardId> shards) {
        List<Lane> added = shards.stream()
                .filter(shard -> lanes.stream().noneMatch(lane -> lane.shard.equals(shard)))
                .map(shard -> new Lane(shard, 0))
                .toList();
        if (!added.isEmpty()) {
            lanes.addAll(added);
            consumer.assign(lanes.stream().map(lane -> lane.partition).toList());
            lanes.forEach(lane -> consumer.seek(lane.partition, lane.position));
        }
    }

    public static TopicPartition partitionOf(ShardId shard) {
        return new TopicPartition(Topics.events(shard), shard.number());
    }

    /** The offsets that follow all that is committed now. */
    public static Map<ShardId, Long> ends(KafkaAccess kafka, Collection<ShardId> shards) {
        Map<TopicPartition, Long> stable = kafka.stableOffsets(
                shards.stream().map(EventReader::partitionOf).toList());
        return shards.stream()
                .collect(Collectors.toMap(shard -> shard, shard -> requireNonNull(stable.get(partitionOf(shard)))));
    }

    /** The offsets of the first events at or after a time. */
    public static Map<ShardId, Long> since(KafkaAccess kafka, Collection<ShardId> shards, Instant time) {
        Map<ShardId, Long> offsets = new HashMap<>(ends(kafka, shards));
        Map<TopicPartition, Long> found =
                kafka.offsetsAt(shards.stream().map(EventReader::partitionOf).toList(), time);
        offsets.replaceAll((shard, end) -> Math.min(end, found.getOrDefault(partitionOf(shard), end)));
        return offsets;
    }

    /** The next events, which may be none if none come within the wait. */
    public List<LoggedEvent> poll(Duration wait) {
        return poll(wait, this::merge);
    }

    /** Quicker than {@link #poll}, for a caller that needs only each shard's own order. */
    public List<LoggedEvent> pollUnmerged(Duration wait) {
        return poll(wait, this::drain);
    }

    private List<LoggedEvent> poll(Duration wait, Supplier<List<LoggedEvent>> taker) {
        Instant start = Instant.now();
        var records = consumer.poll(wait);
        stalled = stalled.plus(Duration.between(start, Instant.now()));
        for (Lane lane : lanes) {
            for (var record : records.records(lane.partition)) {
                if (follows || record.offset() < lane.end) {
                    take(
                            lane,
                            new LoggedEvent(
                                    lane.shard,
                                    record.offset(),
                                    wire.events(lane.shard).decode(record.value())));
                }
            }
            notePosition(lane);
        }
        List<LoggedEvent> taken = taker.get();
        lanes.forEach(this::throttle);
        requireProgress();
        return taken;
    }

    private void take(Lane lane, LoggedEvent event) {
        long sequence = event.record().sequence();
        if (sequence <= lane.skipped && lane.sequence == lane.skipped) {
            return;
        }
        // Kafka moves a consumer on to the oldest record that is left, and says nothing.
        if (lane.sequence != UNKNOWN && sequence > lane.sequence + 1 && isTrimmed(lane)) {
            throw HistoryGone.unread(lane.shard);
        }
        if (event.record().at().isAfter(until)) {
            lane.end = event.offset();
            return;
        }
        lane.sequence = sequence;
        lane.waiting.add(event);
    }

    private boolean isTrimmed(Lane lane) {
        return consumer.beginningOffsets(List.of(lane.partition), PATIENCE).getOrDefault(lane.partition, 0L) > 0;
    }

    private void notePosition(Lane lane) {
        long position = consumer.position(lane.partition, PATIENCE);
        if (position != lane.position) {
            lane.position = position;
            stalled = Duration.ZERO;
        }
    }

    private List<LoggedEvent> drain() {
        List<LoggedEvent> all = new ArrayList<>();
        for (Lane lane : lanes) {
            all.addAll(lane.waiting);
            lane.waiting.clear();
        }
        return all;
    }

    private List<LoggedEvent> merge() {
        List<LoggedEvent> merged = new ArrayList<>();
        while (true) {
            Lane oldest = null;
            for (Lane lane : lanes) {
                if (lane.holdsBack()) {
                    return merged;
                }
                if (!lane.waiting.isEmpty()
                        && (oldest == null || lane.nextTime().isBefore(oldest.nextTime()))) {
                    oldest = lane;
                }
            }
            if (oldest == null) {
                return merged;
            }
            merged.add(oldest.waiting.remove());
        }
    }

    private void throttle(Lane lane) {
        // Kafka holds a fetch that finds nothing, and all other fetches wait behind it.
        boolean isIdle = lane.position >= lane.end && (!follows || !isCaughtUp());
        if (isIdle || lane.waiting.size() >= MOST_WAITING) {
            consumer.pause(List.of(lane.partition));
        } else {
            consumer.resume(List.of(lane.partition));
        }
    }

    private void requireProgress() {
        if (lanes.stream().anyMatch(Lane::holdsBack) && stalled.compareTo(PATIENCE) > 0) {
            throw new KafkaException("no events have arrived for " + PATIENCE.toSeconds() + " s");
        }
    }

    /** Every event that was committed when this reader was made has been returned. */
    public boolean isCaughtUp() {
        return lanes.stream().allMatch(lane -> lane.position >= lane.end && lane.waiting.isEmpty());
    }

    /** Of the offsets that were committed when this reader was made. */
    public long percentRead() {
        long read = lanes.stream()
                .mapToLong(lane -> Math.min(lane.position, lane.end) - lane.start)
                .sum();
        return 100
                * read
                / Math.max(
                        1,
                        lanes.stream().mapToLong(lane -> lane.end - lane.start).sum());
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
