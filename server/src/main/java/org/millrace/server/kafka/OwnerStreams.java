package org.millrace.server.kafka;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.millrace.owner.stream.LiveStores;
import org.millrace.owner.stream.OwnerTopology;
import org.millrace.owner.stream.StreamSettings;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Kafka Streams applications of a server: one for admission, jobs and nodes, and one for each scheduler. */
public final class OwnerStreams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerStreams.class);

    private final List<KafkaStreams> applications = new ArrayList<>();
    private final LiveStores liveStores = new LiveStores();

    /** @param onDeath told if an application stops for good */
    public OwnerStreams(Layout layout, Wire wire, String instance, Path stores, Properties client, Runnable onDeath) {
        Map<String, OwnerTopology> topologies = new LinkedHashMap<>();
        for (ShardId shard : layout.allShards()) {
            if (shard.number() == 0) {
                topologies
                        .computeIfAbsent(Owners.application(shard), name -> new OwnerTopology(layout, wire, liveStores))
                        .add(Owners.of(shard.kind()), shard.partition());
            }
        }
        topologies.forEach((name, topology) -> {
            KafkaStreams application =
                    new KafkaStreams(topology.build(), StreamSettings.of(name, instance, stores, client));
            application.setUncaughtExceptionHandler(failure -> {
                LOG.error("A thread of {} failed and is replaced", name, failure);
                return StreamThreadExceptionResponse.REPLACE_THREAD;
            });
            application.setStateListener((state, before) -> {
                LOG.info("{} is {}", name, state);
                if (state == KafkaStreams.State.ERROR) {
                    onDeath.run();
                }
            });
            applications.add(application);
        });
    }

    public LiveStores liveStores() {
        return liveStores;
    }

    public void start() {
        applications.forEach(KafkaStreams::start);
    }

    @Override
    public void close() {
        applications.forEach(application -> application.close(Duration.ZERO));
        applications.forEach(application -> application.close(Duration.ofSeconds(15)));
    }
}
