package org.millrace.owner.stream;

import java.time.Duration;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Kafka Streams' usual clients, but for the producer, and a poll that does not sleep past a {@link Gathering}. */
public class StreamClients extends DefaultKafkaClientSupplier {
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new AllOrNothingProducer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration usual) {
                return super.poll(Gathering.ofThisThread()
                        .timeLeft(System.nanoTime())
                        .map(left -> ObjectUtils.min(usual, left.plusMillis(1)))
                        .orElse(usual));
            }
        };
    }
}
