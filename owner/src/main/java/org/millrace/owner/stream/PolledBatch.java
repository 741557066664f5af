package org.millrace.owner.stream;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Knows when a stream thread has processed all that it has polled, which is the moment to commit: at once when the
 * cluster is quiet, and once for the whole batch when it is busy.
 */
public final class PolledBatch implements ConsumerInterceptor<byte[], byte[]> {
    private static final ThreadLocal<Map<TopicPartition, Long>> LAST_POLLED = ThreadLocal.withInitial(HashMap::new);

    /** Notes a record as processed, and says whether it was the last of its partition. */
    static boolean endsWith(TopicPartition partition, long offset) {
        return LAST_POLLED.get().remove(partition, offset);
    }

    static boolean isOver() {
        return LAST_POLLED.get().isEmpty();
    }

    static void forget(TopicPartition partition) {
        LAST_POLLED.get().remove(partition);
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        for (TopicPartition partition : records.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> polled = records.records(partition);
            LAST_POLLED.get().put(partition, polled.get(polled.size() - 1).offset());
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
