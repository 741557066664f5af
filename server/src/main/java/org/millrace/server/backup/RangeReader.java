package org.millrace.server.backup;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.millrace.server.kafka.KafkaAccess;

/** Reads the committed records in stretches of many partitions at once, each partition's in order. */
final class RangeReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(20);

    /** Longer than Kafka takes to abort a crashed server's transaction. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** @param to the first offset that is left out */
    record Range(long from, long to) {
        boolean isEmpty() {
            return from >= to;
        }
    }

    private final KafkaConsumer<String, byte[]> consumer;

    RangeReader(KafkaAccess kafka) {
        consumer = kafka.newConsumer();
    }

    void read(Map<TopicPartition, Range> ranges, Consumer<ConsumerRecord<String, byte[]>> reader) {
        readWhile(ranges, record -> {
            reader.accept(record);
            return true;
        });
    }

    /** Those whose range holds more than transactions' markers and aborted records. */
    Set<TopicPartition> holdingRecords(Map<TopicPartition, Range> ranges) {
        Set<TopicPartition> found = new HashSet<>();
        readWhile(ranges, record -> {
            found.add(partitionOf(record));
            return false;
        });
        return found;
    }

    /** @param goesOn says whether more of that record's partition is wanted */
    private void readWhile(Map<TopicPartition, Range> ranges, Predicate<ConsumerRecord<String, byte[]>> goesOn) {
        Set<TopicPartition> open = new HashSet<>(ranges.keySet());
        open.removeIf(partition -> requireNonNull(ranges.get(partition)).isEmpty());
        consumer.assign(open);
        consumer.resume(open);
        open.forEach(partition ->
                consumer.seek(partition, requireNonNull(ranges.get(partition)).from()));
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!open.isEmpty()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("no records arrive from " + open);
            }
            for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                TopicPartition partition = partitionOf(record);
                boolean isWanted = open.contains(partition)
                        && record.offset()
                                < requireNonNull(ranges.get(partition)).to();
                if (isWanted && !goesOn.test(record)) {
                    close(partition, open);
                }
                deadline = Instant.now().plus(PATIENCE);
            }
            for (TopicPartition partition : List.copyOf(open)) {
                if (consumer.position(partition)
                        >= requireNonNull(ranges.get(partition)).to()) {
                    close(partition, open);
                }
            }
        }
    }

    private void close(TopicPartition partition, Set<TopicPartition> open) {
        open.remove(partition);
        consumer.pause(List.of(partition));
    }

    private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
