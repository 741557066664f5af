package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.server.broker.EmbeddedBroker;

class UrgentReadsTest {
    private static final TopicPartition BUSY = new TopicPartition("log", 0);
    private static final TopicPartition AWAITED = new TopicPartition("log", 1);

    private final List<String> read = new ArrayList<>();

    @Test
    void anAwaitedPartitionIsReadFirstAndEachRecordOnce(@TempDir Path folder) throws IOException {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings());
                KafkaConsumer<String, byte[]> consumer = kafka.newConsumer();
                UrgentReads urgent = new UrgentReads(kafka)) {
            KafkaAccess.await(kafka.admin()
                    .createTopics(List.of(new NewTopic("log", 2, (short) 1)))
                    .all());
            write(kafka, BUSY, "busy");
            write(kafka, AWAITED, "first");
            write(kafka, AWAITED, "second");
            consumer.assign(List.of(BUSY, AWAITED));

            urgent.await(Map.of(AWAITED, 2L));
            await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
                urgent.readFor(consumer, record -> read.add(record.key()));
                return consumer.position(AWAITED) == 2;
            });
            assertThat(read).containsExactly("first", "second");

            write(kafka, AWAITED, "later");
            urgent.readFor(consumer, record -> read.add(record.key()));
            assertThat(read).hasSize(2);
            await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> read.add(record.key()));
                return read.contains("busy") && read.contains("later");
            });
            assertThat(read).containsExactlyInAnyOrder("first", "second", "busy", "later");
        }
    }

    private static void write(KafkaAccess kafka, TopicPartition partition, String key) {
        kafka.write(partition.topic(), partition.partition(), key, new byte[0]).join();
    }
}
