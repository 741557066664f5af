package org.millrace.server.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.millrace.projections.ModelContents;
import org.millrace.projections.ShardImage;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotItem.RecentAnswer;
import org.millrace.schemas.snapshot.SnapshotPiece;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** Writes the pieces of one snapshot, section by section. Nobody reads them until its header is announced. */
final class SnapshotWriter implements AutoCloseable {
    private static final int PIECE_BYTES = 384 << 10;

    /** What Avro adds to an entry's key and value, at most. */
    private static final int ENTRY_OVERHEAD_BYTES = 6;

    private final KafkaProducer<String, byte[]> producer;
    private final Wire wire;
    private final Instant takenAt;
    private final List<Future<RecordMetadata>> writes = new ArrayList<>();
    private final List<SnapshotHeader.Section> sections = new ArrayList<>();

    private final class OpenSection {
        private final String name;
        private List<SnapshotPiece.Entry> piece = new ArrayList<>();
        private int pieceBytes;
        private int pieces;
        private long entries;

        OpenSection(String name) {
            this.name = name;
        }

        void add(String key, byte[] value) {
            int bytes = key.length() + value.length + ENTRY_OVERHEAD_BYTES;
            if (pieceBytes + bytes > PIECE_BYTES) {
                send();
            }
            piece.add(new SnapshotPiece.Entry(key, value));
            pieceBytes += bytes;
            entries++;
        }

        void add(SnapshotItem item) {
            add("", wire.snapshotItems().encode(new SnapshotItem.Stored(item)));
        }

        void send() {
            if (piece.isEmpty()) {
                return;
            }
            writes.add(producer.send(new ProducerRecord<>(
                    Topics.SNAPSHOT_PIECES,
                    0,
                    takenAt.toEpochMilli(),
                    SnapshotPiece.key(takenAt, name, pieces++),
                    wire.snapshotPieces().encode(new SnapshotPiece(piece)))));
            piece = new ArrayList<>();
            pieceBytes = 0;
        }
    }

    private SnapshotWriter(KafkaAccess kafka, Wire wire, Instant takenAt) {
        this.producer = kafka.newCompressingProducer();
        this.wire = wire;
        this.takenAt = takenAt;
    }

    /** Returns the header, once every piece is stored. */
    static SnapshotHeader write(
            KafkaAccess kafka, Wire wire, Instant takenAt, ModelContents model, List<RecentAnswer> answers) {
        try (SnapshotWriter writer = new SnapshotWriter(kafka, wire, takenAt)) {
            return writer.write(model, answers);
        }
    }

    private SnapshotHeader write(ModelContents model, List<RecentAnswer> answers) {
        List<ShardImage> shards = model.checkpoint().shards();
        for (ShardImage shard : shards) {
            ShardId id = shard.position().shard();
            WireFormat<RowRecord> format = wire.rows(id.kind());
            section(
                    id.toString(),
                    section -> shard.rows().forEach((key, row) -> section.add(key, format.encode(new RowRecord(row)))));
        }
        section(SnapshotItem.History.SECTION, section -> model.checkpoint().forEachItem(section::add));
        section(SnapshotItem.Ledger.SECTION, section -> model.ledgers().forEach(section::add));
        section(RecentAnswer.SECTION, section -> answers.forEach(section::add));
        writes.forEach(KafkaAccess::await);
        return new SnapshotHeader(
                SnapshotHeader.FORMAT,
                takenAt,
                shards.stream().map(ShardImage::position).toList(),
                sections);
    }

    private void section(String name, Consumer<OpenSection> filling) {
        OpenSection section = new OpenSection(name);
        filling.accept(section);
        section.send();
        sections.add(new SnapshotHeader.Section(name, section.pieces, section.entries));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
