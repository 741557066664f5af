package org.millrace.server.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads a partition that somebody waits for out of turn. Kafka serves a consumer's partitions one after another, so a
 * consumer that is behind would come to it only after all the others. Pausing those instead would leave a fetch under
 * way that waits for this partition alone.
 */
final class UrgentReads implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMillis(200);

    private final KafkaAccess kafka;
    private final Map<TopicPartition, Long> awaited = new ConcurrentHashMap<>();
    private @Nullable KafkaConsumer<String, byte[]> own;

    UrgentReads(KafkaAccess kafka) {
        this.kafka = kafka;
    }

    /** Any thread may say which offsets it waits for. */
    void await(Map<TopicPartition, Long> ends) {
        ends.forEach((partition, end) -> awaited.merge(partition, end, Math::max));
    }

    /** Shows the reader the next records of each partition that is awaited, and moves the consumer past them. */
    void readFor(KafkaConsumer<String, byte[]> consumer, Consumer<ConsumerRecord<String, byte[]>> reader) {
        awaited.forEach((partition, end) -> {
            while (consumer.position(partition) < end) {
                ConsumerRecords<String, byte[]> records = fetch(partition, consumer.position(partition));
                OffsetAndMetadata next = records.nextOffsets().get(partition);
                if (next == null) {
                    return;
                }
                records.forEach(reader);
                consumer.seek(partition, next.offset());
            }
        });
    }

    private ConsumerRecords<String, byte[]> fetch(TopicPartition partition, long from) {
        if (own == null) {
            own = kafka.newConsumer();
        }
        own.assign(List.of(partition));
        own.seek(partition, from);
        return own.poll(PATIENCE);
    }

    @Override
    public void close() {
        if (own != null) {
            own.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
