package org.millrace.server.backup;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.millrace.owner.stream.LogTime;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.KafkaAccess;

/** Writes a backup's records to empty topics, with their keys and times. */
final class RecordLoader implements AutoCloseable {
    private static final int RECORDS_BETWEEN_REPORTS = 500_000;

    private final KafkaProducer<String, byte[]> producer;
    private final boolean hostsRegistry;
    private final Consumer<String> progress;
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private long nextSchemaOffset;
    private long written;

    RecordLoader(KafkaAccess kafka, boolean hostsRegistry, Consumer<String> progress) {
        this.producer = kafka.newBulkProducer();
        this.hostsRegistry = hostsRegistry;
        this.progress = progress;
    }

    void load(CheckedBackup backup) throws IOException {
        try (BackupReader reader = BackupReader.open(backup.file())) {
            if (!reader.header().equals(backup.header())) {
                throw new BackupException(backup.file() + " has been replaced since it was checked.");
            }
            reader.read(record -> {
                if (!record.topic().equals(Topics.SCHEMAS)) {
                    send(record);
                } else if (hostsRegistry) {
                    sendSchema(record);
                }
                if (++written % RECORDS_BETWEEN_REPORTS == 0) {
                    progress.accept("Restored " + written + " of " + backup.records() + " records");
                }
            });
        }
        producer.flush();
        throwIfFailed();
    }

    /** A schema's id comes from its offset, so gaps are filled with records that the registry passes over. */
    private void sendSchema(BackupRecord schema) {
        for (; nextSchemaOffset < schema.offset(); nextSchemaOffset++) {
            send(new BackupRecord(Topics.SCHEMAS, 0, nextSchemaOffset, schema.timestamp(), null, null));
        }
        send(schema);
        nextSchemaOffset++;
    }

    private void send(BackupRecord record) {
        throwIfFailed();
        long demandedOffset = record.topic().equals(Topics.SCHEMAS) ? record.offset() : -1;
        var unused = producer.send(
                new ProducerRecord<>(
                        record.topic(),
                        record.partition(),
                        Math.max(0, record.timestamp()),
                        record.key(),
                        record.value(),
                        headersOf(record)),
                (stored, refusal) -> {
                    if (refusal != null) {
                        failure.compareAndSet(null, refusal);
                    } else if (demandedOffset >= 0 && stored.offset() != demandedOffset) {
                        failure.compareAndSet(null, new KafkaException("another process writes to " + Topics.SCHEMAS));
                    }
                });
    }

    /** Admission may have promised a job before the cluster was killed, and must not find its command expired. */
    private static List<Header> headersOf(BackupRecord record) {
        return record.topic().equals(Topics.commands(ShardId.ADMISSION))
                ? List.of(LogTime.firstStoredAt(record.timestamp()))
                : List.of();
    }

    private void throwIfFailed() {
        if (failure.get() != null) {
            throw new KafkaException(failure.get());
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
