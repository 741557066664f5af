package org.millrace.server.backup;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.Version;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.backup.Attempts.Setback;
import org.millrace.server.backup.RangeReader.Range;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.registry.HostedRegistry;

/** Writes one moment of a cluster, up or down, to a file. Stores are left out, as they follow from the events. */
public final class Backup {
    private static final TopicPartition PAYLOADS = new TopicPartition(Topics.PAYLOADS, 0);
    private static final int RECORDS_BETWEEN_REPORTS = 500_000;

    /** @param pause how long the cluster decided nothing */
    public record Summary(BackupHeader header, long records, Duration pause) {}

    private final KafkaAccess kafka;
    private final SchemaRegistry registry;
    private final Wire wire;
    private final Consumer<String> progress;
    private long copied;

    public Backup(KafkaAccess kafka, SchemaRegistry registry, Consumer<String> progress) {
        this.kafka = kafka;
        this.registry = registry;
        this.wire = new Wire(registry);
        this.progress = progress;
    }

    /** Refuses a file that is there and is not a backup, and a place where none can be made. */
    public static void requireReplaceable(Path file) throws IOException {
        if (!Files.isDirectory(folderOf(file))) {
            throw new BackupException("there is no folder " + folderOf(file) + ".");
        }
        if (Files.exists(file) && !(Files.isRegularFile(file) && isEmptyOrBackup(file))) {
            throw new BackupException(file + " is there already, and is not a backup. Name another file.");
        }
    }

    private static boolean isEmptyOrBackup(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            String start = new String(content.readNBytes(BackupFormat.SIGNATURE.length()), StandardCharsets.US_ASCII);
            return start.isEmpty() || start.equals(BackupFormat.SIGNATURE);
        }
    }

    private static Path folderOf(Path file) {
        return Optional.ofNullable(file.toAbsolutePath().getParent()).orElse(file);
    }

    /** The file appears whole or not at all, and only its owner can read it. */
    public Summary write(Path file, String cluster, Map<String, String> settings) throws IOException {
        requireReplaceable(file);
        Path draft = Files.createTempFile(folderOf(file), ".millrace-backup-", "");
        draft.toFile().deleteOnExit();
        try {
            Summary made = Attempts.untilOneWorks(
                    () -> {
                        try (RangeReader reader = new RangeReader(kafka)) {
                            return attempt(draft, cluster, settings, reader);
                        }
                    },
                    progress);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            sync(folderOf(file));
            return made;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Summary attempt(Path draft, String cluster, Map<String, String> settings, RangeReader reader)
            throws IOException, Setback {
        RestoreMark.refuseIfSet(kafka.admin());
        Layout layout = Owners.layoutIn(kafka);
        List<ShardId> shards = Owners.shardsIn(kafka, layout);
        Cut cut = new Cutter(kafka, wire, shards, reader)
                .cut()
                .orElseThrow(() -> new Setback("the shards did not catch up with their commands"));
        if (!shards.equals(Owners.shardsIn(kafka, layout))) {
            throw new Setback("a partition was being added");
        }
        List<String> partitions = shards.stream()
                .filter(shard -> shard.kind() == OwnerKind.SCHEDULER)
                .map(ShardId::partition)
                .toList();
        BackupHeader header = new BackupHeader(
                cluster, cut.at().toString(), Version.MILLRACE, layout.jobShards(), partitions, settings);
        try (FileChannel out =
                FileChannel.open(draft, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            BackupWriter file = new BackupWriter(new BufferedOutputStream(Channels.newOutputStream(out)), header);
            copy(cut, reader, file);
            long records = file.finish();
            out.force(true);
            if (wasTrimmed(cut)) {
                throw new Setback("the log was trimmed while it was being read");
            }
            return new Summary(header, records, cut.pause());
        }
    }

    private void copy(Cut cut, RangeReader reader, BackupWriter file) {
        copied = 0;
        Optional<UsedSchemas> outside =
                registry instanceof HostedRegistry ? Optional.empty() : Optional.of(new UsedSchemas(registry, wire));
        Consumer<BackupRecord> keep = record -> {
            file.add(record);
            outside.ifPresent(schemas -> schemas.note(record));
            if (++copied % RECORDS_BETWEEN_REPORTS == 0) {
                progress.accept("Copied " + copied + " records");
            }
        };
        Map<TopicPartition, Range> ranges = new HashMap<>(cut.ranges());
        // First, since compaction may erase those whose jobs leave history after the cut.
        copyPayloads(Map.of(PAYLOADS, requireNonNull(ranges.remove(PAYLOADS))), reader, keep);
        reader.read(ranges, record -> keep.accept(BackupRecord.of(record)));
        outside.ifPresent(schemas -> schemas.writeTo(file, cut.at().toEpochMilli()));
    }

    /** A script that has been deleted stays out, even if Kafka has yet to erase it. */
    private static void copyPayloads(Map<TopicPartition, Range> all, RangeReader reader, Consumer<BackupRecord> keep) {
        Map<String, Long> latest = new HashMap<>();
        reader.read(
                all,
                record -> latest.compute(record.key(), (key, old) -> record.value() == null ? null : record.offset()));
        reader.read(all, record -> {
            if (latest.getOrDefault(record.key(), -1L) == record.offset()) {
                keep.accept(BackupRecord.of(record));
            }
        });
    }

    private boolean wasTrimmed(Cut cut) {
        return kafka.firstOffsets(cut.ranges().keySet()).entrySet().stream()
                .filter(first -> !first.getKey().equals(PAYLOADS))
                .anyMatch(first -> first.getValue()
                        > requireNonNull(cut.ranges().get(first.getKey())).from());
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }
}
