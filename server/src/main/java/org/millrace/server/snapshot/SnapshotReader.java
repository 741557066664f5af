package org.millrace.server.snapshot;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.CheckpointBuilder;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotItem.RecentAnswer;
import org.millrace.schemas.snapshot.SnapshotPiece;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/**
 * Reads chosen sections of one snapshot in one pass, in the order of their writing. Its pieces are decoded on all
 * processors, and handed over on the caller's thread.
 */
public final class SnapshotReader {
    private static final TopicPartition PIECES = new TopicPartition(Topics.SNAPSHOT_PIECES, 0);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Enough pieces at a time to keep every processor busy. */
    private static final int FETCH_BYTES = 4 << 20;

    @FunctionalInterface
    public interface RowTaker {
        void take(ShardId shard, String key, Row row);
    }

    /** Decodes an entry, and gives the way to hand it over. */
    @FunctionalInterface
    private interface Decoder {
        Runnable decode(SnapshotPiece.Entry entry);
    }

    private record Wanted(String key, Decoder decoder) {}

    private record Fetched(byte[] piece, Decoder decoder) {}

    private final KafkaAccess kafka;
    private final Wire wire;
    private final SnapshotHeader header;
    private final Map<String, Decoder> decoders = new HashMap<>();

    public SnapshotReader(KafkaAccess kafka, Wire wire, SnapshotHeader header) {
        this.kafka = kafka;
        this.wire = wire;
        this.header = header;
    }

    /** @param keys chooses among the rows, of which the others are not decoded */
    public SnapshotReader rows(Collection<ShardId> shards, Predicate<String> keys, RowTaker taker) {
        for (ShardId shard : shards) {
            WireFormat<RowRecord> format = wire.rows(shard.kind());
            decoders.put(shard.toString(), entry -> {
                if (!keys.test(entry.key())) {
                    return () -> {};
                }
                String key = entry.key();
                Row row = format.decode(entry.value()).row();
                return () -> taker.take(shard, key, row);
            });
        }
        return this;
    }

    public SnapshotReader ledgers(Consumer<SnapshotItem.Ledger> taker) {
        return items(SnapshotItem.Ledger.SECTION, SnapshotItem.Ledger.class, taker);
    }

    public SnapshotReader answers(Consumer<RecentAnswer> taker) {
        return items(RecentAnswer.SECTION, RecentAnswer.class, taker);
    }

    private <T> SnapshotReader items(String section, Class<T> type, Consumer<T> taker) {
        decoders.put(section, entry -> {
            T item = type.cast(wire.snapshotItems().decode(entry.value()).item());
            return () -> taker.accept(item);
        });
        return this;
    }

    /** Reads the chosen rows of every shard and the jobs' history, with whatever else has been asked for. */
    public Checkpoint readCheckpoint(Layout layout, Predicate<String> keys, Consumer<String> progress) {
        CheckpointBuilder builder = new CheckpointBuilder(layout, header.positions());
        rows(header.positions().stream().map(ShardPosition::shard).toList(), keys, builder::add)
                .items(SnapshotItem.History.SECTION, SnapshotItem.History.class, builder::add)
                .read(progress);
        return builder.build();
    }

    /** @throws PbsException if a piece is missing or damaged, or an entry cannot be decoded */
    void requireWhole() {
        rows(header.positions().stream().map(ShardPosition::shard).toList(), key -> true, (shard, key, row) -> {})
                .items(SnapshotItem.History.SECTION, SnapshotItem.History.class, item -> {})
                .ledgers(ledger -> {})
                .answers(answer -> {})
                .read(progress -> {});
    }

    /** @throws PbsException if the snapshot is not whole, or not of this release's format */
    public void read(Consumer<String> progress) {
        if (header.format() != SnapshotHeader.FORMAT) {
            throw unreadable(
                    "it has format " + header.format() + ", and this release reads format " + SnapshotHeader.FORMAT);
        }
        Queue<Wanted> wanted = wantedPieces();
        if (wanted.isEmpty()) {
            return;
        }
        KafkaConsumer<String, byte[]> consumer = kafka.newConsumer(FETCH_BYTES);
        try {
            fetch(consumer, wanted, progress);
        } catch (UnreadableRecordException garbage) {
            throw unreadable(String.valueOf(garbage.getMessage()));
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private Queue<Wanted> wantedPieces() {
        Queue<Wanted> wanted = new ArrayDeque<>();
        for (SnapshotHeader.Section section : header.sections()) {
            Decoder decoder = decoders.get(section.name());
            for (int index = 0; decoder != null && index < section.pieces(); index++) {
                wanted.add(new Wanted(SnapshotPiece.key(header.takenAt(), section.name(), index), decoder));
            }
        }
        return wanted;
    }

    private void fetch(KafkaConsumer<String, byte[]> consumer, Queue<Wanted> wanted, Consumer<String> progress) {
        int total = wanted.size();
        long end = requireNonNull(kafka.stableOffsets(List.of(PIECES)).get(PIECES));
        consumer.assign(List.of(PIECES));
        consumer.seek(PIECES, kafka.offsetsAt(List.of(PIECES), header.takenAt()).getOrDefault(PIECES, end));
        int tenthsTold = 0;
        while (!wanted.isEmpty()) {
            long position = consumer.position(PIECES);
            if (position >= end) {
                throw unreadable("its piece " + wanted.element().key() + " is not in " + Topics.SNAPSHOT_PIECES);
            }
            handOver(consumer.poll(PATIENCE), wanted);
            if (consumer.position(PIECES) == position) {
                throw new KafkaException("no records arrive from " + PIECES);
            }
            int tenths = 10 * (total - wanted.size()) / total;
            if (tenths > tenthsTold) {
                tenthsTold = tenths;
                progress.accept("Read " + 10 * tenths + "% of the snapshot of " + header.takenAt());
            }
        }
    }

    private void handOver(Iterable<ConsumerRecord<String, byte[]>> records, Queue<Wanted> wanted) {
        List<Fetched> fetched = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            if (!wanted.isEmpty() && wanted.element().key().equals(record.key())) {
                fetched.add(new Fetched(record.value(), wanted.remove().decoder()));
            }
        }
        fetched.parallelStream().map(this::decode).toList().forEach(piece -> piece.forEach(Runnable::run));
    }

    private List<Runnable> decode(Fetched fetched) {
        return wire.snapshotPieces().decode(fetched.piece()).entries().stream()
                .map(fetched.decoder()::decode)
                .toList();
    }

    private PbsException unreadable(String why) {
        return PbsError.SYSTEM.saying("cannot read the snapshot of " + header.takenAt() + ": " + why);
    }
}
