package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;

/** The schemas that a backup's records name, for a cluster whose registry is not in Kafka. */
final class UsedSchemas {
    /** For one that is named only from within a record. */
    private static final String INNER_SUBJECT = "millrace.restored";

    private final SchemaRegistry registry;
    private final Wire wire;
    private final SortedMap<Integer, String> subjects = new TreeMap<>();

    UsedSchemas(SchemaRegistry registry, Wire wire) {
        this.registry = registry;
        this.wire = wire;
    }

    void note(BackupRecord record) {
        byte[] value = record.value();
        idOf(value).ifPresent(id -> subjects.put(id, Topics.subject(record.topic())));
        if (record.topic().equals(Topics.SNAPSHOT_PIECES)) {
            wire.snapshotPieces().decode(value).entries().forEach(entry -> noteInner(entry.value()));
        } else if (record.topic().equals(Topics.DEAD_LETTERS)) {
            noteInner(commandIn(value));
        }
    }

    /** As the hosted registry would hold them. A command that was garbage may name an id that is none. */
    void writeTo(BackupWriter file, long timestamp) {
        subjects.forEach((id, subject) -> registry.schema(id)
                .ifPresent(schema -> file.add(new BackupRecord(
                        Topics.SCHEMAS,
                        0,
                        id - 1L,
                        timestamp,
                        subject,
                        schema.toString().getBytes(UTF_8)))));
    }

    private byte @Nullable [] commandIn(byte @Nullable [] letter) {
        try {
            return wire.deadLetters().decode(letter).value();
        } catch (UnreadableRecordException settlementOrGarbage) {
            return null;
        }
    }

    private void noteInner(byte @Nullable [] value) {
        idOf(value).ifPresent(id -> subjects.putIfAbsent(id, INNER_SUBJECT));
    }

    private static Optional<Integer> idOf(byte @Nullable [] value) {
        return value == null || value.length <= Integer.BYTES || value[0] != 0
                ? Optional.empty()
                : Optional.of(ByteBuffer.wrap(value).getInt(1)).filter(id -> id > 0);
    }
}
