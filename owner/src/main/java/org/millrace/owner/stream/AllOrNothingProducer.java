package org.millrace.owner.stream;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A stream thread's producer that begins no transaction once it has aborted one.
 *
 * <p>A thread's shards share a transaction. During a rebalance Kafka Streams can abort it for one shard and let the
 * others go on, with stores that hold steps which the log has lost. Told that it is fenced, it restores them all, and
 * takes a new producer.
 */
final class AllOrNothingProducer extends KafkaProducer<byte[], byte[]> {
    private volatile boolean hasAborted;

    AllOrNothingProducer(Map<String, Object> settings) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void abortTransaction() {
        hasAborted = true;
        super.abortTransaction();
    }

    @Override
    public void beginTransaction() {
        if (hasAborted) {
            throw new ProducerFencedException("a transaction was aborted, so the stores may be ahead of the log");
        }
        super.beginTransaction();
    }
}
