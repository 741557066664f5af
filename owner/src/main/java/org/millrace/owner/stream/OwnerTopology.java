package org.millrace.owner.stream;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.Owner;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;

/** Builds a Kafka Streams topology in which each owner has one input topic, one processor and one RocksDB store. */
public final class OwnerTopology {
    private static final @Nullable AutoOffsetReset AS_IN_THE_SETTINGS = null;

    private final Topology topology = new Topology();
    private final Layout layout;
    private final Wire wire;
    private final LiveStores liveStores;
    private Consumer<Taken> promises = taken -> {};

    public OwnerTopology(Layout layout, Wire wire, LiveStores liveStores) {
        this.liveStores = liveStores;
        this.layout = layout;
        this.wire = wire;
    }

    /** The listener is told on a stream's thread, before the step is committed. */
    public OwnerTopology onPromise(Consumer<Taken> listener) {
        promises = listener;
        return this;
    }

    /** @param partition the partition of nodes, for a scheduler; else empty */
    public OwnerTopology add(Owner<?> owner, String partition) {
        ShardId first = new ShardId(owner.kind(), partition, 0);
        String name = first.family();
        TopicNameExtractor<String, Outgoing> topic = (key, outgoing, context) -> outgoing.topic();
        Serializer<Outgoing> bytes = (topicName, outgoing) -> outgoing.value();
        @SuppressWarnings("removal") // Its one abstract method is deprecated.
        StreamPartitioner<String, Outgoing> kafkaPartition =
                (topicName, key, outgoing, count) -> Optional.of(Set.of(outgoing.partition()));
        topology.addSource(
                        AS_IN_THE_SETTINGS,
                        name + "-in",
                        new LogTime(),
                        Serdes.String().deserializer(),
                        Serdes.ByteArray().deserializer(),
                        Topics.commands(first))
                .addProcessor(name, () -> new Task(owner, partition), name + "-in")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                        Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
                                .withCachingEnabled(),
                        name)
                .addSink(name + "-out", topic, Serdes.String().serializer(), bytes, kafkaPartition, name);
        return this;
    }

    public Topology build() {
        return topology;
    }

    /** Streams may close a task and start it again on a changed store, so each start gets a new processor. */
    private final class Task implements Processor<String, byte[], String, Outgoing> {
        private final Owner<?> owner;
        private final String partition;
        private @Nullable OwnerProcessor processor;

        Task(Owner<?> owner, String partition) {
            this.owner = owner;
            this.partition = partition;
        }

        @Override
        public void init(ProcessorContext<String, Outgoing> context) {
            ShardId id = new ShardId(owner.kind(), partition, context.taskId().partition());
            processor = new OwnerProcessor(owner, id, layout, wire, liveStores, promises, context);
        }

        @Override
        public void process(Record<String, byte[]> record) {
            requireNonNull(processor).process(record);
        }

        @Override
        public void close() {
            if (processor != null) {
                processor.close();
            }
        }
    }
}
