package org.millrace.owner.stream;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/** The time of a command for admission is the broker's stamp: the first broker's, if it was copied from another log. */
public final class LogTime implements TimestampExtractor {
    private static final String STAMPED_TOPIC = Topics.commands(ShardId.ADMISSION);
    private static final String HEADER = "millrace-first-stored";

    /** For a copy, which the broker will stamp anew. */
    public static Header firstStoredAt(long millis) {
        return new RecordHeader(
                HEADER, ByteBuffer.allocate(Long.BYTES).putLong(millis).array());
    }

    public static long firstStored(ConsumerRecord<?, ?> record) {
        Header earlier = record.headers().lastHeader(HEADER);
        return earlier != null && earlier.value() != null && earlier.value().length == Long.BYTES
                ? Math.max(0, ByteBuffer.wrap(earlier.value()).getLong())
                : record.timestamp();
    }

    @Override
    public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
        // The record's timestamp type cannot tell: Streams sets it to CREATE_TIME on the way here.
        return record.topic().equals(STAMPED_TOPIC) ? firstStored(record) : System.currentTimeMillis();
    }
}
