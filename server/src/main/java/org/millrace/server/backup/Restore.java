package org.millrace.server.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.ClusterHome;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.admission.AdmissionRow;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.registry.HostedRegistry;
import org.millrace.server.replay.Replay;
import org.millrace.server.replay.StoreRebuild;
import org.millrace.server.snapshot.SnapshotCatalog;

/**
 * Puts a backup into a Kafka that holds no cluster, or one that has never had a job. If that fails, Kafka is made as it
 * was. If the process dies, the {@link RestoreMark} stays.
 */
public final class Restore {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    @FunctionalInterface
    public interface LastStep {
        void run() throws IOException;
    }

    @FunctionalInterface
    private interface Work {
        void run(KafkaAccess kafka, SchemaRegistry registry) throws IOException;
    }

    private final Properties client;
    private final @Nullable SchemaRegistry outsideRegistry;
    private final ClusterHome home;
    private final Consumer<String> progress;

    /** @param outsideRegistry null for the one that servers host */
    public Restore(
            Properties client, @Nullable SchemaRegistry outsideRegistry, ClusterHome home, Consumer<String> progress) {
        this.client = client;
        this.outsideRegistry = outsideRegistry;
        this.home = home;
        this.progress = progress;
    }

    /** Refuses a cluster that has had a job or a reservation. It may be running. */
    public static void requireUnused(KafkaAccess kafka, Wire wire) {
        try (Replay replay = new Replay(kafka, wire, List.of(ShardId.ADMISSION), step -> {})) {
            if (replay.shard(ShardId.ADMISSION).rows().values().stream()
                    .anyMatch(AdmissionRow.Counters.class::isInstance)) {
                throw new BackupException("this cluster has had jobs, which a restore would erase."
                        + " Restore into a new MILLRACE_HOME, or into a Kafka that holds no cluster.");
            }
        }
    }

    /** @param lastStep is run when all else is in place, and may still fail the restore */
    public void run(CheckedBackup backup, LastStep lastStep) throws IOException {
        requireSameSchemaIds(backup);
        try (KafkaAccess kafka = new KafkaAccess(client)) {
            Path aside = home.root().resolve("replaced.backup");
            Optional<CheckedBackup> replaced = setAside(kafka, aside);
            RestoreMark.set(kafka.admin());
            try {
                replaceAllWith(backup);
                connected(this::beginAccounting);
                lastStep.run();
            } catch (IOException | RuntimeException failure) {
                undo(kafka, replaced, failure);
                Files.deleteIfExists(aside);
                throw failure;
            }
            clearMark(kafka);
            Files.deleteIfExists(aside);
        }
    }

    /** Nothing can make an outside registry give a schema the id that it had. */
    private void requireSameSchemaIds(CheckedBackup backup) {
        SchemaRegistry registry = outsideRegistry;
        if (registry == null) {
            return;
        }
        Map<Schema, Long> ids = new HashMap<>();
        backup.schemas().forEach((id, text) -> ids.putIfAbsent(new Schema.Parser().parse(text), id));
        ids.forEach((schema, id) -> {
            if (!registry.schema(Math.toIntExact(id)).equals(Optional.of(schema))) {
                throw new BackupException("the schema registry does not have the backup's " + schema.getName()
                        + " under id " + id + ". Use the registry that the cluster had, or the built-in one.");
            }
        });
    }

    /** Keeps the unused cluster that is there, if any, so that it can be put back. */
    private Optional<CheckedBackup> setAside(KafkaAccess kafka, Path aside) throws IOException {
        if (RestoreMark.isSet(kafka.admin())) {
            return Files.exists(aside) ? Optional.of(CheckedBackup.of(aside)) : Optional.empty();
        }
        if (topicsIn(kafka).isEmpty()) {
            return Optional.empty();
        }
        OwnerGroups groups = new OwnerGroups(kafka, Owners.shardsIn(kafka, Layout.DEFAULT));
        // Before the wait, for a quick refusal, and after it, when no job can come any more.
        connected((fresh, registry) -> requireUnused(fresh, new Wire(registry)));
        await(() -> groups.inUse().isEmpty(), "a server is using this Kafka. Stop every server first.");
        connected((fresh, registry) -> {
            requireUnused(fresh, new Wire(registry));
            var unused = new Backup(fresh, registry, progress).write(aside, "", Map.of());
        });
        return Optional.of(CheckedBackup.of(aside));
    }

    private void undo(KafkaAccess kafka, Optional<CheckedBackup> replaced, Exception cause) {
        progress.accept("The restore has failed, and is being undone");
        try {
            if (replaced.isPresent()) {
                replaceAllWith(replaced.get());
            } else {
                erase();
            }
            clearMark(kafka);
        } catch (IOException | RuntimeException failure) {
            throw new BackupException(
                    "the restore failed (%s) and could not be undone (%s). No server will start until `millrace restore` has been run again."
                            .formatted(cause.getMessage(), failure.getMessage()));
        }
    }

    /** Brokers hear of a deletion a moment after it is confirmed, and a server that started at once would be refused. */
    private static void clearMark(KafkaAccess kafka) {
        RestoreMark.clear(kafka.admin());
        await(() -> !RestoreMark.isSet(kafka.admin()), "Kafka does not delete the topic " + RestoreMark.TOPIC + ".");
    }

    private void replaceAllWith(CheckedBackup backup) throws IOException {
        erase();
        List<ShardId> shards = backup.header().shards();
        progress.accept("Writing " + backup.records() + " records");
        try (KafkaAccess kafka = new KafkaAccess(client);
                RecordLoader loader = new RecordLoader(kafka, outsideRegistry == null, progress)) {
            ClusterTopics.ensure(kafka.admin(), shards);
            loader.load(backup);
        }
        progress.accept("Building the stores from the events");
        connected((kafka, registry) ->
                new StoreRebuild(kafka, new Wire(registry), home.stores()).runFromFirstCommands(shards, step -> {}));
    }

    /** The first server then writes the records of every event that is kept, and not only of those after a snapshot. */
    private void beginAccounting(KafkaAccess kafka, SchemaRegistry registry) {
        try (AccountingLog log = new AccountingLog(home.accounting(), ZoneId.systemDefault())) {
            log.markCompleteThrough(
                    new SnapshotCatalog(kafka, new Wire(registry)).oldest().takenAt());
        }
    }

    private void erase() {
        try (KafkaAccess kafka = new KafkaAccess(client)) {
            OwnerGroups groups = new OwnerGroups(kafka, Owners.shardsIn(kafka, Layout.DEFAULT));
            KafkaAccess.await(kafka.admin().deleteTopics(topicsIn(kafka)).all());
            // An offset that outlived its topic would have a shard pass over the commands that are restored.
            await(
                    () -> topicsIn(kafka).isEmpty() && groups.committedOffsets().isEmpty(),
                    "Kafka does not delete the topics of the cluster that was there.");
        }
    }

    /** With new clients, which know nothing of topics that have been deleted. */
    private void connected(Work work) throws IOException {
        try (KafkaAccess kafka = new KafkaAccess(client);
                HostedRegistry hosted = outsideRegistry == null ? new HostedRegistry(kafka) : null) {
            work.run(kafka, hosted == null ? Objects.requireNonNull(outsideRegistry) : hosted);
        }
    }

    private static List<String> topicsIn(KafkaAccess kafka) {
        List<String> own = ClusterTopics.namesOf(Owners.shardsIn(kafka, Layout.DEFAULT));
        return KafkaAccess.await(kafka.admin().listTopics().names()).stream()
                .filter(own::contains)
                .toList();
    }

    private static void await(BooleanSupplier condition, String otherwise) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new BackupException(otherwise);
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }
}
