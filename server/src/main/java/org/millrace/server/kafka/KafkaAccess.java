package org.millrace.server.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One process's way to Kafka, outside its streams: a shared producer and admin client, and consumers on request. */
public final class KafkaAccess implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 20_000;

    private final Properties client;
    private final Admin admin;
    private final KafkaProducer<String, byte[]> producer;

    public KafkaAccess(Properties client) {
        this.client = client;
        admin = Admin.create(
                with(Map.of("default.api.timeout.ms", TIMEOUT_MILLIS, "request.timeout.ms", TIMEOUT_MILLIS)));
        producer = new KafkaProducer<>(
                with(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0, ProducerConfig.MAX_BLOCK_MS_CONFIG, TIMEOUT_MILLIS)),
                new StringSerializer(),
                new ByteArraySerializer());
    }

    private Properties with(Map<String, Object> own) {
        Properties settings = new Properties();
        settings.put("enable.metrics.push", false);
        settings.put("retry.backoff.ms", 20);
        settings.putAll(own);
        settings.putAll(client);
        return settings;
    }

    public Admin admin() {
        return admin;
    }

    /** Completes, with its offset, once the record is stored. A null value deletes the key from a compacted topic. */
    public CompletableFuture<Long> write(String topic, int partition, String key, byte @Nullable [] value) {
        CompletableFuture<Long> stored = new CompletableFuture<>();
        try {
            var unused = producer.send(new ProducerRecord<>(topic, partition, key, value), (where, failure) -> {
                if (failure == null) {
                    stored.complete(where.offset());
                } else {
                    stored.completeExceptionally(failure);
                }
            });
        } catch (KafkaException | IllegalStateException closed) {
            stored.completeExceptionally(closed);
        }
        return stored;
    }

    /** A consumer that belongs to no group and sees only what has been committed. */
    public KafkaConsumer<String, byte[]> newConsumer() {
        Map<String, Object> own = Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                2000);
        return new KafkaConsumer<>(with(own), new StringDeserializer(), new ByteArrayDeserializer());
    }

    /** The offsets below which everything in these partitions is committed or aborted. */
    public Map<TopicPartition, Long> stableOffsets(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetSpec> latest =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                        .all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    /** The first offsets at or after a time. A partition that has no such record is left out. */
    public Map<TopicPartition, Long> offsetsAt(Collection<TopicPartition> partitions, Instant time) {
        OffsetSpec spec = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()));
        Map<TopicPartition, OffsetSpec> wanted =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> spec));
        return await(admin.listOffsets(wanted).all()).entrySet().stream()
                .filter(found -> found.getValue().offset() >= 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, found -> found.getValue().offset()));
    }

    /** The result of a request to Kafka, or the {@link KafkaException} that it failed with. */
    public static <T> T await(Future<T> request) {
        try {
            return request.get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof KafkaException cause ? cause : new KafkaException(failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new KafkaException(interrupted);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(2));
        admin.close(Duration.ZERO);
    }
}
