package org.millrace.server.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.FileLogInputStream.FileChannelRecordBatch;
import org.apache.kafka.common.record.FileRecords;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.server.kafka.KafkaAccess;

/** A broker that dies between deciding to commit and marking the partitions must finish the commit when it returns. */
class TornCommitTest {
    private static final TopicPartition DATA = new TopicPartition("data", 0);
    private static final String TRANSACTIONS = "__transaction_state-0";

    @Test
    void aCommitThatWasDecidedIsCompletedAfterACrash(@TempDir Path folder) throws IOException {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings())) {
            KafkaAccess.await(kafka.admin()
                    .createTopics(List.of(new NewTopic(DATA.topic(), 1, (short) 1)))
                    .all());
            commitOneRecord(broker.clientSettings());
            await().until(() -> KafkaAccess.await(kafka.admin()
                                    .describeTransactions(List.of("t"))
                                    .description("t"))
                            .state()
                    == TransactionState.COMPLETE_COMMIT);
        }
        forgetLastBatch(folder.resolve("log").resolve(DATA.toString()));
        forgetLastBatch(folder.resolve("log").resolve(TRANSACTIONS));
        for (String record :
                List.of(".kafka_cleanshutdown", "recovery-point-offset-checkpoint", "replication-offset-checkpoint")) {
            Files.delete(folder.resolve("log").resolve(record));
        }

        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings())) {
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> kafka.stableOffsets(List.of(DATA)).get(DATA) == 2);
            List<String> keys = new ArrayList<>();
            kafka.read(DATA, 0, 2, record -> keys.add(record.key()));
            assertThat(keys).containsExactly("answered");
        }
    }

    private static void commitOneRecord(Properties settings) {
        settings.put("transactional.id", "t");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            var unused = producer.send(new ProducerRecord<>(DATA.topic(), "answered", ""));
            producer.commitTransaction();
        }
    }

    /** Leaves only the segment, since the broker remakes its indexes and snapshots from that. */
    private static void forgetLastBatch(Path partition) throws IOException {
        try (DirectoryStream<Path> derived = Files.newDirectoryStream(partition, "*{index,snapshot}")) {
            for (Path file : derived) {
                Files.delete(file);
            }
        }
        try (FileRecords segment =
                FileRecords.open(partition.resolve("0".repeat(20) + ".log").toFile())) {
            int lastBatch = 0;
            for (FileChannelRecordBatch batch : segment.batches()) {
                lastBatch = batch.position();
            }
            segment.truncateTo(lastBatch);
        }
    }
}
