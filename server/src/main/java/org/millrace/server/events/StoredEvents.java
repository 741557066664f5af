package org.millrace.server.events;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.error.PbsError;
import org.millrace.projections.EventLog;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** Reads a stretch of one shard's past events from Kafka. */
public final class StoredEvents implements EventLog {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final KafkaAccess kafka;
    private final Wire wire;
    private final Supplier<Optional<Instant>> trimmedBefore;

    public StoredEvents(KafkaAccess kafka, Wire wire, Supplier<Optional<Instant>> trimmedBefore) {
        this.kafka = kafka;
        this.wire = wire;
        this.trimmedBefore = trimmedBefore;
    }

    @Override
    public Optional<Instant> trimmedBefore() {
        try {
            return trimmedBefore.get();
        } catch (KafkaException failure) {
            throw PbsError.UNAVAILABLE.exception().advising(String.valueOf(failure.getMessage()));
        }
    }

    @Override
    public void read(ShardId shard, Instant from, Instant to, Consumer<EventRecord> reader) {
        TopicPartition partition = new TopicPartition(Topics.events(shard), shard.number());
        KafkaConsumer<String, byte[]> consumer = kafka.newConsumer();
        try {
            consumer.assign(List.of(partition));
            long end = requireNonNull(
                    consumer.endOffsets(List.of(partition), PATIENCE).get(partition));
            OffsetAndTimestamp first = consumer.offsetsForTimes(
                            Map.of(partition, Math.max(0, from.toEpochMilli())), PATIENCE)
                    .get(partition);
            consumer.seek(partition, first == null ? end : first.offset());
            while (consumer.position(partition) < end) {
                for (ConsumerRecord<String, byte[]> record : poll(consumer, partition)) {
                    EventRecord event = wire.events(shard).decode(record.value());
                    if (event.at().isAfter(to)) {
                        return;
                    }
                    reader.accept(event);
                }
            }
        } catch (KafkaException failure) {
            throw PbsError.UNAVAILABLE.exception().advising(String.valueOf(failure.getMessage()));
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private static Iterable<ConsumerRecord<String, byte[]>> poll(
            KafkaConsumer<String, byte[]> consumer, TopicPartition partition) {
        long before = consumer.position(partition);
        Iterable<ConsumerRecord<String, byte[]>> records = consumer.poll(PATIENCE);
        if (consumer.position(partition) == before) {
            throw new KafkaException("no events arrive from " + partition);
        }
        return records;
    }
}
