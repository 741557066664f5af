package org.millrace.server.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.stream.LiveStores;
import org.millrace.owner.stream.OwnerTopology;
import org.millrace.owner.stream.StreamSettings;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Kafka Streams applications of a server: one for admission, one for jobs and nodes, and one for each scheduler.
 * Admission is apart so that a submission never waits for the job shards' commit.
 */
public final class OwnerStreams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerStreams.class);
    private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(15);

    private final KafkaClientSupplier clients;
    private final Layout layout;
    private final Wire wire;
    private final String instance;
    private final Path stores;
    private final Properties client;
    private final Runnable onDeath;
    private final Map<String, KafkaStreams> applications = new LinkedHashMap<>();
    private final LiveStores liveStores = new LiveStores();
    private boolean closed;

    /** @param onDeath told if an application stops for good */
    public OwnerStreams(
            KafkaAccess kafka,
            Layout layout,
            Wire wire,
            String instance,
            Path stores,
            Properties client,
            Runnable onDeath) {
        clients = ProvenEnds.clients(kafka);
        this.layout = layout;
        this.wire = wire;
        this.instance = instance;
        this.stores = stores;
        this.client = client;
        this.onDeath = onDeath;
    }

    public LiveStores liveStores() {
        return liveStores;
    }

    /** Starts the shards that every cluster has. */
    public synchronized void start(Consumer<CommonEvent.Taken> promises) {
        run(ShardId.ADMISSION, newTopology().onPromise(promises).add(new AdmissionOwner(), ""));
        run(ShardId.jobs(0), newTopology().add(new JobOwner(), "").add(new NodeOwner(), ""));
        layout.shards(OwnerKind.SCHEDULER).forEach(this::host);
    }

    /** Starts a partition's scheduler, whose topics must exist, unless it runs already. */
    public synchronized void host(ShardId scheduler) {
        String name = Owners.application(scheduler);
        if (!closed && !applications.containsKey(name)) {
            OwnerTopology topology = newTopology().add(new SchedulerOwner(), scheduler.partition());
            Properties settings = scheduler.partition().equals(Partitions.DEFAULT)
                    ? StreamSettings.of(name, instance, stores, client)
                    : StreamSettings.withSmallBuffers(name, instance, stores, client);
            settings.put(StreamsConfig.TASK_ASSIGNOR_CLASS_CONFIG, SchedulerAssignor.class.getName());
            run(name, topology, settings);
        }
    }

    /** The processes that share the shard's application, as of its last rebalance. None before the first. */
    public synchronized List<StreamsMetadata> members(ShardId shard) {
        KafkaStreams application = applications.get(Owners.application(shard));
        return application == null ? List.of() : membersOf(application);
    }

    /** A process is listed once for each application. */
    public synchronized List<StreamsMetadata> allMembers() {
        return applications.values().stream()
                .flatMap(application -> membersOf(application).stream())
                .toList();
    }

    private static List<StreamsMetadata> membersOf(KafkaStreams application) {
        return application.state().isRunningOrRebalancing()
                ? List.copyOf(application.metadataForAllStreamsClients())
                : List.of();
    }

    private OwnerTopology newTopology() {
        return new OwnerTopology(layout, wire, liveStores);
    }

    private void run(ShardId anyOfItsShards, OwnerTopology topology) {
        String name = Owners.application(anyOfItsShards);
        run(name, topology, StreamSettings.of(name, instance, stores, client));
    }

    private void run(String name, OwnerTopology topology, Properties settings) {
        KafkaStreams application = new KafkaStreams(topology.build(), settings, clients);
        closeStoresToOthers();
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
        applications.put(name, application);
        application.start();
    }

    /** Each new application opens the folder to the account's group. */
    private void closeStoresToOthers() {
        try {
            Files.setPosixFilePermissions(stores, PosixFilePermissions.fromString("rwx------"));
        } catch (IOException failure) {
            LOG.warn("Cannot close {} to other users", stores, failure);
        }
    }

    /** With others to take over, it hands its shards on at once. Alone, it keeps its place for the next start. */
    private static void beginClosing(KafkaStreams application) {
        GroupMembershipOperation manner = membersOf(application).size() > 1
                ? GroupMembershipOperation.LEAVE_GROUP
                : GroupMembershipOperation.REMAIN_IN_GROUP;
        application.close(CloseOptions.timeout(Duration.ZERO).withGroupMembershipOperation(manner));
    }

    @Override
    public synchronized void close() {
        closed = true;
        applications.values().forEach(OwnerStreams::beginClosing);
        Instant deadline = Instant.now().plus(TIME_TO_CLOSE);
        for (KafkaStreams application : applications.values()) {
            Duration left = Duration.between(Instant.now(), deadline);
            application.close(left.isNegative() ? Duration.ZERO : left);
        }
    }
}
