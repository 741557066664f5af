package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.owner.stream.StreamClients;
import org.millrace.owner.stream.StreamSettings;
import org.millrace.server.broker.EmbeddedBroker;

/** Kafka Streams aborts a thread's transaction when it closes one shard as corrupt, and lets the others go on. */
class AbortedTransactionTest {
    private static final TopicPartition OUT = new TopicPartition("out", 0);
    private static final int STEPS = 5;

    private final AtomicBoolean hasAborted = new AtomicBoolean();

    @Test
    void theStepsOfAnAbortedTransactionAreTakenAgain(@TempDir Path folder) throws IOException {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"));
                KafkaAccess kafka = new KafkaAccess(broker.clientSettings());
                KafkaStreams streams = new KafkaStreams(
                        counting(),
                        StreamSettings.of("counting", "only", folder.resolve("stores"), broker.clientSettings()),
                        new StreamClients())) {
            KafkaAccess.await(kafka.admin()
                    .createTopics(List.of(new NewTopic("in", 1, (short) 1), new NewTopic(OUT.topic(), 1, (short) 1)))
                    .all());
            for (int step = 0; step < STEPS; step++) {
                kafka.write("in", 0, "step", new byte[0]).join();
            }

            streams.start();

            await().atMost(Duration.ofMinutes(1)).until(() -> counts(kafka).contains("" + STEPS));
            assertThat(hasAborted).isTrue();
            assertThat(counts(kafka)).containsExactly("1", "2", "3", "4", "5");
        }
    }

    private static List<String> counts(KafkaAccess kafka) {
        List<String> keys = new ArrayList<>();
        kafka.read(OUT, 0, kafka.stableOffsets(List.of(OUT)).get(OUT), record -> keys.add(record.key()));
        return keys;
    }

    private Topology counting() {
        var text = Serdes.String();
        return new Topology()
                .addSource("in", text.deserializer(), text.deserializer(), "in")
                .addProcessor("count", Counter::new, "in")
                .addStateStore(
                        Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("count"), text, Serdes.Integer()),
                        "count")
                .addSink("out", OUT.topic(), text.serializer(), text.serializer(), "count");
    }

    private final class Counter extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> record) {
            KeyValueStore<String, Integer> store = context().getStateStore("count");
            int count = Objects.requireNonNullElse(store.get("count"), 0) + 1;
            if (count == 3 && !hasAborted.getAndSet(true)) {
                ((RecordCollector.Supplier) context()).recordCollector().closeDirty();
            }
            store.put("count", count);
            context().forward(record.withKey("" + count));
            if (count == STEPS) {
                context().commit();
            }
        }
    }
}
