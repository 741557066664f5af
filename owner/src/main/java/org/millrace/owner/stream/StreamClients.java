package org.millrace.owner.stream;

import java.time.Duration;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Kafka Streams' usual clients, except that a poll does not sleep past the end of a {@link Gathering}. */
public class StreamClients extends DefaultKafkaClientSupplier {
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
