package org.millrace.server.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.registry.RegistryUnavailableException;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A schema registry on one Kafka partition, with subjects as keys and schemas as values. A schema's id is the offset
 * of its first record plus one, so any server may register and all agree.
 */
public final class HostedRegistry implements SchemaRegistry, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HostedRegistry.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final KafkaAccess kafka;
    private final TopicFollower follower;
    private final Map<Schema, Integer> ids = new ConcurrentHashMap<>();
    private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
    private final Map<String, List<Integer>> versions = new ConcurrentHashMap<>();

    public HostedRegistry(KafkaAccess kafka) {
        this.kafka = kafka;
        follower = new TopicFollower("schemas", kafka, Map.of(new TopicPartition(Topics.SCHEMAS, 0), 0L), this::read);
        follower.start();
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        if (record.key() == null || record.value() == null) {
            return;
        }
        try {
            Schema schema = new Schema.Parser().parse(new String(record.value(), UTF_8));
            int id = ids.computeIfAbsent(schema, first -> Math.toIntExact(record.offset() + 1));
            schemas.putIfAbsent(id, schema);
            versions.merge(
                    record.key(),
                    List.of(id),
                    (old, added) -> Stream.concat(old.stream(), added.stream())
                            .distinct()
                            .toList());
        } catch (AvroRuntimeException garbage) {
            LOG.warn("Offset {} of {} is not a schema", record.offset(), Topics.SCHEMAS);
        }
    }

    @Override
    public int register(String subject, Schema schema) {
        return idUnder(subject, schema)
                .or(() -> afterCatchingUp(() -> idUnder(subject, schema)))
                .orElseGet(() -> {
                    try {
                        KafkaAccess.await(kafka.write(
                                Topics.SCHEMAS, 0, subject, schema.toString().getBytes(UTF_8)));
                    } catch (KafkaException failure) {
                        throw new RegistryUnavailableException("cannot write to " + Topics.SCHEMAS, failure);
                    }
                    return afterCatchingUp(() -> idUnder(subject, schema)).orElseThrow();
                });
    }

    @Override
    public Optional<Schema> schema(int id) {
        return Optional.ofNullable(schemas.get(id))
                .or(() -> afterCatchingUp(() -> Optional.ofNullable(schemas.get(id))));
    }

    Optional<Integer> idUnder(String subject, Schema schema) {
        return Optional.ofNullable(ids.get(schema)).filter(versions(subject)::contains);
    }

    List<String> subjects() {
        return versions.keySet().stream().sorted().toList();
    }

    /** The ids of a subject's schemas, oldest first. */
    List<Integer> versions(String subject) {
        return versions.getOrDefault(subject, List.of());
    }

    private <T> Optional<T> afterCatchingUp(Supplier<Optional<T>> lookUp) {
        if (!follower.awaitCurrent(PATIENCE)) {
            throw new RegistryUnavailableException("cannot read " + Topics.SCHEMAS, null);
        }
        return lookUp.get();
    }

    @Override
    public void close() {
        follower.close();
    }
}
