package org.millrace.server.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One process's way to Kafka, outside its streams: a shared producer and admin client, and consumers on request. */
public final class KafkaAccess implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 20_000;
    private static final int FETCH_BYTES = 1 << 20;
    private static final Duration PAUSE = Duration.ofMillis(200);

    /** An open transaction holds up the readers of all that it has written to. */
    private static final int TRANSACTION_MILLIS = 10_000;

    /** The broker syncs each batch, and a partition has one under way at a time. */
    private static final int BATCH_BYTES = 256 << 10;

    private final Properties client;
    private final Admin admin;
    private final TrueOffsets offsets;
    private final KafkaProducer<String, byte[]> producer;

    public KafkaAccess(Properties client) {
        this.client = client;
        admin = Admin.create(with(Map.of("default.api.timeout.ms", TIMEOUT_MILLIS)));
        offsets = new TrueOffsets(with(Map.of()));
        producer = new KafkaProducer<>(
                with(Map.of(
                        ProducerConfig.LINGER_MS_CONFIG,
                        0,
                        ProducerConfig.BATCH_SIZE_CONFIG,
                        BATCH_BYTES,
                        ProducerConfig.MAX_BLOCK_MS_CONFIG,
                        TIMEOUT_MILLIS,
                        // If a new partition refuses our first batch and takes the second, it never takes the first.
                        ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                        1)),
                new StringSerializer(),
                new ByteArraySerializer());
    }

    private Properties with(Map<String, Object> own) {
        Properties settings = new Properties();
        settings.put("enable.metrics.push", false);
        settings.put("retry.backoff.ms", 20);
        settings.putAll(SilentBrokers.SETTINGS);
        settings.putAll(own);
        settings.putAll(client);
        return settings;
    }

    public Admin admin() {
        return admin;
    }

    /** Completes, with its offset, once the record is stored. A null value deletes the key from a compacted topic. */
    public CompletableFuture<Long> write(
            String topic, int partition, String key, byte @Nullable [] value, Header... headers) {
        CompletableFuture<Long> stored = new CompletableFuture<>();
        try {
            var unused = producer.send(
                    new ProducerRecord<>(topic, partition, key, value, List.of(headers)), (where, failure) -> {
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

    /** It shuts out every earlier producer of this name. */
    public KafkaProducer<String, byte[]> newTransactionalProducer(String name) {
        KafkaProducer<String, byte[]> transactional = new KafkaProducer<>(
                with(Map.of(
                        ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                        name,
                        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                        TRANSACTION_MILLIS)),
                new StringSerializer(),
                new ByteArraySerializer());
        try {
            transactional.initTransactions();
        } catch (KafkaException failure) {
            transactional.close(Duration.ZERO);
            throw failure;
        }
        return transactional;
    }

    /** For very many records at once, of which none is waited for. */
    public KafkaProducer<String, byte[]> newBulkProducer() {
        Map<String, Object> own = Map.of(
                ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10,
                ProducerConfig.LINGER_MS_CONFIG, 50,
                ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        return new KafkaProducer<>(with(own), new StringSerializer(), new ByteArraySerializer());
    }

    /** For large records that compress well. */
    public KafkaProducer<String, byte[]> newCompressingProducer() {
        Map<String, Object> own = Map.of(
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "zstd",
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                8L << 20,
                ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                1);
        return new KafkaProducer<>(with(own), new StringSerializer(), new ByteArraySerializer());
    }

    /** Shows the reader the committed records from one offset up to, but not including, another. */
    public void read(TopicPartition partition, long from, long to, Consumer<ConsumerRecord<String, byte[]>> reader) {
        KafkaConsumer<String, byte[]> consumer = newConsumer();
        try {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
            Instant deadline = Instant.now().plusMillis(TIMEOUT_MILLIS);
            while (consumer.position(partition) < to) {
                if (Instant.now().isAfter(deadline)) {
                    throw new TimeoutException("no records arrive from " + partition);
                }
                for (ConsumerRecord<String, byte[]> record : consumer.poll(PAUSE)) {
                    if (record.offset() < to) {
                        reader.accept(record);
                    }
                    deadline = Instant.now().plusMillis(TIMEOUT_MILLIS);
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Waits until Kafka has ended the transactions that a crashed server left open in these partitions. */
    public void awaitTransactionsEnded(Collection<TopicPartition> partitions) {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
        while (!stableOffsets(partitions).equals(endOffsets(partitions, IsolationLevel.READ_UNCOMMITTED))) {
            if (Instant.now().isAfter(deadline)) {
                throw new KafkaException("a server is still writing to this cluster's topics");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** A consumer that belongs to no group and sees only what has been committed. */
    public KafkaConsumer<String, byte[]> newConsumer() {
        return newConsumer(FETCH_BYTES);
    }

    /** @param fetchBytes about how much it takes from the broker at a time */
    public KafkaConsumer<String, byte[]> newConsumer(int fetchBytes) {
        Map<String, Object> own = Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                500,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                fetchBytes,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                fetchBytes);
        return new KafkaConsumer<>(with(own), new StringDeserializer(), new ByteArrayDeserializer());
    }

    /** The offsets below which everything in these partitions is committed or aborted. */
    public Map<TopicPartition, Long> stableOffsets(Collection<TopicPartition> partitions) {
        return endOffsets(partitions, IsolationLevel.READ_COMMITTED);
    }

    /** The offsets before which these partitions have been trimmed. */
    public Map<TopicPartition, Long> firstOffsets(Collection<TopicPartition> partitions) {
        return offsets(partitions.stream()
                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.earliest())));
    }

    /** The offsets after all that has been written, even by transactions that are open. */
    public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
        return endOffsets(partitions, IsolationLevel.READ_UNCOMMITTED);
    }

    private Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions, IsolationLevel isolation) {
        return offsets.ends(partitions, isolation, Duration.ofMillis(TIMEOUT_MILLIS));
    }

    /** The first offsets at or after a time. A partition that has no such record is left out. */
    public Map<TopicPartition, Long> offsetsAt(Collection<TopicPartition> partitions, Instant time) {
        return offsetsAt(partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> time)));
    }

    /** The same, with a time for each partition. */
    public Map<TopicPartition, Long> offsetsAt(Map<TopicPartition, Instant> times) {
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        times.forEach(
                (partition, time) -> wanted.put(partition, OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()))));
        return offsets(wanted);
    }

    private Map<TopicPartition, Long> offsets(Map<TopicPartition, OffsetSpec> wanted) {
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
        offsets.close();
    }
}
