package org.millrace.server.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;

class StrandedOffsetsTest {
    private static final TopicPartition INPUT = new TopicPartition(Topics.DEAD_LETTERS, 0);

    @Test
    void offsetsThatWereLeftUncommittedNoLongerHoldUpTheirGroup(@TempDir Path folder) {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings())) {
            ClusterTopics.ensure(kafka.admin(), new Layout(1, 1));
            Properties settings = broker.clientSettings();
            settings.putAll(Map.of("group.id", "g", "transactional.id", "t", "transaction.timeout.ms", "600000"));
            try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
                leaveOffsetsUncommitted(settings, consumer.groupMetadata());

                StrandedOffsets.clear(broker.clientSettings());

                assertThat(consumer.committed(Set.of(INPUT)).get(INPUT)).isNull();
            }
        }
    }

    private static void leaveOffsetsUncommitted(Properties settings, ConsumerGroupMetadata group) {
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        producer.initTransactions();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(Map.of(INPUT, new OffsetAndMetadata(7)), group);
        // A patient close would abort the transaction.
        producer.close(Duration.ZERO);
    }
}
