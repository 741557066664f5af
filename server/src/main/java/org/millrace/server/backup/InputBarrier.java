package org.millrace.server.backup;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.server.kafka.KafkaAccess;
import org.slf4j.LoggerFactory;

/**
 * Holds every owner, on whatever server, at one place in its commands. It is a transaction with a record in each
 * partition of commands, which an owner cannot read past until the transaction is aborted. Should this process die,
 * Kafka aborts it.
 */
final class InputBarrier implements AutoCloseable {
    private static final String NAME = "millrace.backup";

    private final KafkaAccess kafka;
    private final KafkaProducer<String, byte[]> producer;
    private final Map<TopicPartition, Long> offsets = new HashMap<>();

    InputBarrier(KafkaAccess kafka) {
        this.kafka = kafka;
        producer = kafka.newTransactionalProducer(NAME);
    }

    void raise(Collection<TopicPartition> commands) {
        // Whatever can be done beforehand makes the pause shorter.
        commands.forEach(partition -> producer.partitionsFor(partition.topic()));
        producer.beginTransaction();
        Map<TopicPartition, Future<RecordMetadata>> writes = new HashMap<>();
        commands.forEach(partition -> writes.put(
                partition, producer.send(new ProducerRecord<>(partition.topic(), partition.partition(), NAME, null))));
        writes.forEach((partition, write) ->
                offsets.put(partition, KafkaAccess.await(write).offset()));
    }

    /** Where it stands in each partition. */
    Map<TopicPartition, Long> offsets() {
        return offsets;
    }

    /** Whether it still stands, and every transaction that began before it has ended. */
    boolean isAllThatHolds() {
        return kafka.stableOffsets(offsets.keySet()).equals(offsets);
    }

    @Override
    public void close() {
        try {
            producer.abortTransaction();
        } catch (KafkaException | IllegalStateException ended) {
            LoggerFactory.getLogger(InputBarrier.class).debug("The barrier is left to Kafka", ended);
        } finally {
            producer.close(Duration.ZERO);
        }
    }
}
