package org.millrace.server.broker;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.server.kafka.KafkaAccess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears the consumer offsets that a crash left in an open transaction. A broker that ends such a transaction while it
 * is starting can miss the offsets topic, and the streams then wait for those offsets for ever. Dropping them is safe
 * however the transaction ended, since each store knows its own last input.
 */
final class StrandedOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(StrandedOffsets.class);
    private static final TopicPartition OFFSETS = new TopicPartition("__consumer_offsets", 0);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private StrandedOffsets() {}

    /** To be called before any stream of this broker has started. */
    static void clear(Properties client) {
        Instant deadline = Instant.now().plus(PATIENCE);
        try (Admin admin = Admin.create(client)) {
            while (!isClearAfterAborting(admin)) {
                if (Instant.now().isAfter(deadline)) {
                    throw new KafkaException("a transaction from before the last crash stays open in " + OFFSETS);
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    private static boolean isClearAfterAborting(Admin admin) {
        try {
            List<ProducerState> open = KafkaAccess.await(
                            admin.describeProducers(List.of(OFFSETS)).partitionResult(OFFSETS))
                    .activeProducers()
                    .stream()
                    .filter(producer -> producer.currentTransactionStartOffset().isPresent())
                    .toList();
            for (ProducerState producer : open) {
                LOG.info("Dropping the offsets that producer {} had not committed", producer.producerId());
                KafkaAccess.await(admin.abortTransaction(new AbortTransactionSpec(
                                OFFSETS,
                                producer.producerId(),
                                (short) producer.producerEpoch(),
                                producer.coordinatorEpoch().orElse(0)))
                        .all());
            }
            return open.isEmpty();
        } catch (KafkaException overtaken) {
            LOG.info("Looking at {} again: {}", OFFSETS, overtaken.toString());
            return false;
        }
    }
}
