package org.millrace.server.replay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;

/**
 * Remakes shards' stores from their events, while no server runs. It makes each changelog say what the events say, and
 * erases the local store, which the next start restores from that changelog. Cut short, it can simply be run again.
 */
public final class StoreRebuild {
    private final KafkaAccess kafka;
    private final Wire wire;
    private final Path stores;

    public StoreRebuild(KafkaAccess kafka, Wire wire, Path stores) {
        this.kafka = kafka;
        this.wire = wire;
        this.stores = stores;
    }

    /** @throws org.millrace.model.error.PbsException if a shard would decide its old commands again */
    public void run(List<ShardId> shards, Consumer<String> progress) throws IOException {
        shards.forEach(this::requirePlaceInCommands);
        runFromFirstCommands(shards, progress);
    }

    private void requirePlaceInCommands(ShardId shard) {
        TopicPartition commands = new TopicPartition(Topics.commands(shard), shard.number());
        TopicPartition events = EventReader.partitionOf(shard);
        boolean hasDecided = requireNonNull(kafka.endOffsets(List.of(events)).get(events)) > 0;
        boolean hasCommands = !kafka.firstOffsets(List.of(commands)).equals(kafka.endOffsets(List.of(commands)));
        if (hasDecided
                && hasCommands
                && lastInput(shard, null).isEmpty()
                && LastInputs.inChangelog(kafka, wire, shard).isEmpty()) {
            throw PbsError.SYSTEM
                    .saying("Kafka has forgotten which commands " + shard + " has decided, and so has its changelog")
                    .advising("to pass over all that wait, run kafka-consumer-groups --group "
                            + Owners.application(shard) + " --topic " + commands.topic()
                            + " --reset-offsets --to-latest --execute, and rebuild again");
        }
    }

    /** For a log whose command topics hold only what is undecided, where Kafka knows no offset. */
    public void runFromFirstCommands(List<ShardId> shards, Consumer<String> progress) throws IOException {
        kafka.awaitTransactionsEnded(shards.stream()
                .flatMap(shard -> Stream.of(EventReader.partitionOf(shard), changelogOf(shard)))
                .toList());
        try (Replay replay = new Replay(kafka, wire, shards, progress)) {
            for (ShardId shard : shards) {
                SortedMap<String, Row> rows = replay.shard(shard).rows();
                int mended = mendChangelog(shard, rows);
                eraseLocalStore(stores, shard);
                try (DirectoryStream<Path> otherServers = Files.newDirectoryStream(stores, "server-*")) {
                    for (Path theirs : otherServers) {
                        eraseLocalStore(theirs, shard);
                    }
                }
                progress.accept(
                        "Rebuilt %s: %d rows, %d mended in its changelog".formatted(shard, rows.size(), mended));
            }
        }
    }

    private static TopicPartition changelogOf(ShardId shard) {
        return new TopicPartition(Owners.changelog(shard), shard.number());
    }

    private int mendChangelog(ShardId shard, SortedMap<String, Row> replayed) {
        TopicPartition changelog = changelogOf(shard);
        Map<String, byte[]> logged = new HashMap<>();
        long end = requireNonNull(kafka.stableOffsets(List.of(changelog)).get(changelog));
        kafka.read(changelog, 0, end, record -> logged.compute(record.key(), (key, old) -> record.value()));

        Map<String, Row> rows = new HashMap<>(replayed);
        lastInput(shard, logged.get(ReplayedShard.LAST_INPUT))
                .ifPresent(row -> rows.put(ReplayedShard.LAST_INPUT, row));
        PageComparison comparison = new PageComparison(shard.kind(), wire);
        List<String> differing = Stream.concat(rows.keySet().stream(), logged.keySet().stream())
                .distinct()
                .filter(key ->
                        comparison.difference(logged.get(key), rows.get(key)).isPresent())
                .toList();
        List<CompletableFuture<Long>> writes = differing.stream()
                .map(key -> kafka.write(changelog.topic(), shard.number(), key, encode(shard, rows.get(key))))
                .toList();
        writes.forEach(KafkaAccess::await);
        // That row does not come from events, and differs on a sound shard whose last command a commit marker follows.
        return differing.size() - (differing.contains(ReplayedShard.LAST_INPUT) ? 1 : 0);
    }

    private byte @Nullable [] encode(ShardId shard, @Nullable Row row) {
        return row == null ? null : wire.rows(shard.kind()).encode(new RowRecord(row));
    }

    /**
     * The shard's offset in its commands is committed together with its events, so going on from there repeats and
     * skips nothing. The changelog's word is taken only if Kafka has forgotten that offset.
     */
    private Optional<Row> lastInput(ShardId shard, byte @Nullable [] logged) {
        OffsetAndMetadata committed = KafkaAccess.await(kafka.admin()
                        .listConsumerGroupOffsets(
                                Owners.application(shard), new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .partitionsToOffsetAndMetadata())
                .get(new TopicPartition(Topics.commands(shard), shard.number()));
        if (committed != null) {
            return Optional.of(new CommonRow.LastInput(committed.offset() - 1));
        }
        return Optional.ofNullable(logged)
                .map(bytes -> wire.rows(shard.kind()).decode(bytes).row());
    }

    /** Kafka Streams keeps a store in {@code APPLICATION/SUBTOPOLOGY_PARTITION/rocksdb/STORE}. */
    private static void eraseLocalStore(Path stores, ShardId shard) throws IOException {
        Path application = stores.resolve(Owners.application(shard));
        if (!Files.isDirectory(application)) {
            return;
        }
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(application, "*_" + shard.number())) {
            for (Path task : tasks) {
                if (Files.exists(task.resolve("rocksdb").resolve(shard.family()))) {
                    Utils.delete(task.toFile());
                }
            }
        }
    }
}
