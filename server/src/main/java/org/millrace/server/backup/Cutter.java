package org.millrace.server.backup;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.backup.RangeReader.Range;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.replay.LastInputs;

/** Finds a {@link Cut}, by holding the owners until they have come to rest. */
final class Cutter {
    /** Less than Kafka lets the barrier stand. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);

    private final KafkaAccess kafka;
    private final RangeReader reader;
    private final OwnerGroups groups;
    private final Map<TopicPartition, ShardId> commands;
    private final List<TopicPartition> carried;
    private final Map<TopicPartition, Long> decidedEarlier = new HashMap<>();

    Cutter(KafkaAccess kafka, Wire wire, List<ShardId> shards, RangeReader reader) {
        this.kafka = kafka;
        this.reader = reader;
        groups = new OwnerGroups(kafka, shards);
        commands = shards.stream()
                .collect(Collectors.toMap(
                        shard -> new TopicPartition(Topics.commands(shard), shard.number()), shard -> shard));
        carried = ClusterTopics.historyOf(shards);
        Map<TopicPartition, Long> committed = groups.committedOffsets();
        Map<TopicPartition, Long> ends = kafka.stableOffsets(commands.keySet());
        commands.forEach((partition, shard) -> {
            // Kafka forgets the offsets of a group that has been away for long.
            if (!committed.containsKey(partition) && ends.getOrDefault(partition, 0L) > 0) {
                LastInputs.inChangelog(kafka, wire, shard).ifPresent(last -> decidedEarlier.put(partition, last + 1));
            }
        });
    }

    /** Nothing if the owners did not come to rest in time. */
    Optional<Cut> cut() {
        // Before the ends, so that the oldest snapshot that is taken has all its events.
        Map<TopicPartition, Long> starts = kafka.firstOffsets(carried);
        try (InputBarrier barrier = new InputBarrier(kafka)) {
            Instant began = Instant.now();
            barrier.raise(commands.keySet());
            while (Instant.now().isBefore(began.plus(LONGEST_PAUSE))) {
                Optional<Map<TopicPartition, Long>> undecided = firstUndecided(barrier);
                if (undecided.isPresent()) {
                    starts.putAll(undecided.get());
                    Map<TopicPartition, Range> ranges = toTheEnds(starts);
                    if (undecided.equals(firstUndecided(barrier))) {
                        Instant now = Instant.now();
                        return Optional.of(
                                new Cut(now.truncatedTo(ChronoUnit.SECONDS), Duration.between(began, now), ranges));
                    }
                }
                LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            }
            return Optional.empty();
        }
    }

    /** Nothing unless each shard has decided all that is before the barrier, or has no server to run it. */
    private Optional<Map<TopicPartition, Long>> firstUndecided(InputBarrier barrier) {
        if (!barrier.isAllThatHolds()) {
            return Optional.empty();
        }
        Map<TopicPartition, Long> committed = groups.committedOffsets();
        Map<TopicPartition, Range> left = new HashMap<>();
        barrier.offsets().forEach((partition, stop) -> {
            long next = committed.getOrDefault(partition, decidedEarlier.getOrDefault(partition, 0L));
            left.put(partition, new Range(next, stop));
        });
        Set<TopicPartition> behind = reader.holdingRecords(left);
        Set<String> atWork = behind.isEmpty() ? Set.of() : groups.inUse();
        Map<TopicPartition, Long> undecided = new HashMap<>(barrier.offsets());
        for (TopicPartition partition : behind) {
            if (atWork.contains(Owners.application(requireNonNull(commands.get(partition))))) {
                return Optional.empty();
            }
            undecided.put(partition, requireNonNull(left.get(partition)).from());
        }
        return barrier.isAllThatHolds() ? Optional.of(undecided) : Optional.empty();
    }

    /**
     * Ends are taken twice over. A snapshot's pieces, a command's payload and any record's schema are written
     * before what needs them, so the second time takes them in.
     */
    private Map<TopicPartition, Range> toTheEnds(Map<TopicPartition, Long> starts) {
        Map<TopicPartition, Long> ends = kafka.endOffsets(starts.keySet());
        ends.putAll(kafka.endOffsets(carried.stream()
                .filter(partition -> Set.of(Topics.SNAPSHOT_PIECES, Topics.PAYLOADS, Topics.SCHEMAS)
                        .contains(partition.topic()))
                .toList()));
        Map<TopicPartition, Range> ranges = new HashMap<>();
        starts.forEach(
                (partition, start) -> ranges.put(partition, new Range(start, requireNonNull(ends.get(partition)))));
        return ranges;
    }
}
