package org.millrace.server.registry;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.RegistryClient;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.StartFailure;
import org.millrace.server.kafka.KafkaAccess;

/**
 * Refuses a schema registry that the cluster was not made with. Records name their schemas by a registry's ids, so a
 * server on another registry would write events that no other server can read.
 */
public final class RegistryCheck {
    private static final TopicPartition EVENTS = new TopicPartition(Topics.events(ShardId.ADMISSION), 0);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private RegistryCheck() {}

    /** @param outside null for the registry that the servers host */
    public static void require(KafkaAccess kafka, @Nullable URI outside) {
        Set<String> topics = KafkaAccess.await(kafka.admin().listTopics().names());
        // A cluster that lacks either is new, or is refused when its topics are checked.
        if (!topics.containsAll(List.of(EVENTS.topic(), Topics.SCHEMAS))) {
            return;
        }
        oldestEvent(kafka).ifPresent(event -> {
            if (outside != null) {
                requireReadable(event, new RegistryClient(outside), RegistryClient.withoutCredentials(outside));
            } else {
                try (HostedRegistry hosted = new HostedRegistry(kafka)) {
                    requireReadable(event, hosted, "the servers' own registry");
                }
            }
        });
    }

    static void requireReadable(byte[] event, SchemaRegistry registry, String name) {
        try {
            var unused = new Wire(registry).events(ShardId.ADMISSION).decode(event);
        } catch (UnreadableRecordException failure) {
            throw new StartFailure(
                    "the events in this Kafka cannot be read with the schemas of " + name + ". Give every server the "
                            + "schema-registry that the cluster was made with, or none if it had none. If that "
                            + "registry has lost its schemas, restore them",
                    failure);
        }
    }

    private static Optional<byte[]> oldestEvent(KafkaAccess kafka) {
        Instant deadline = Instant.now().plus(PATIENCE);
        try (KafkaConsumer<String, byte[]> consumer = kafka.newConsumer()) {
            consumer.assign(List.of(EVENTS));
            long end = consumer.endOffsets(List.of(EVENTS)).getOrDefault(EVENTS, 0L);
            while (consumer.position(EVENTS) < end) {
                if (Instant.now().isAfter(deadline)) {
                    throw new KafkaException("no records arrive from " + EVENTS);
                }
                List<ConsumerRecord<String, byte[]>> records =
                        consumer.poll(Duration.ofMillis(200)).records(EVENTS);
                if (!records.isEmpty()) {
                    return Optional.ofNullable(records.get(0).value());
                }
            }
            return Optional.empty();
        }
    }
}
