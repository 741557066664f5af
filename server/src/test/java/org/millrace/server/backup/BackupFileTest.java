package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.schemas.topic.Topics;

class BackupFileTest {
    private static final BackupHeader HEADER = new BackupHeader(
            "head", "2030-12-25T15:30:00Z", "0.1.0", 16, List.of("pbs-default", "gpu"), Map.of("nodes", "2"));

    private static final List<BackupRecord> FEW = List.of(
            new BackupRecord(Topics.SCHEMAS, 0, 6, 1000, "subject", "\"int\"".getBytes(UTF_8)),
            new BackupRecord("millrace.jobs.events", 15, 7, 2000, "clé", new byte[0]),
            new BackupRecord("millrace.scheduler.gpu.commands", 0, 8, 3000, null, null));

    @TempDir
    Path folder;

    @Test
    void readsWhatWasWritten() throws IOException {
        for (List<BackupRecord> records : List.of(List.<BackupRecord>of(), FEW, severalBlocks())) {
            assertThat(read(write(records)))
                    .map(BackupFileTest::partsOf)
                    .isEqualTo(records.stream().map(BackupFileTest::partsOf).toList());
        }
    }

    @Test
    void anyChangedByteIsReportedAtTheStartOfItsBlock() throws IOException {
        byte[] whole = write(FEW);
        List<Integer> blocks = blockOffsets(whole);
        for (int at = blocks.get(0); at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= (byte) (1 << (at % 8));
            int changed = at;
            int block = blocks.stream().filter(start -> start <= changed).reduce(0, Math::max);

            assertThat(refusal(damaged)).startsWith("file is damaged at offset " + block + ": ");
        }
    }

    @Test
    void anyCutIsReportedWithWhereTheFileEnds() throws IOException {
        byte[] whole = write(FEW);
        for (int length = 0; length < whole.length; length++) {
            assertThat(refusal(Arrays.copyOf(whole, length)))
                    .contains(
                            length < BackupFormat.firstLine().length
                                    ? "is not a backup"
                                    : "cut short, and ends at offset " + length + ".");
        }
    }

    @Test
    void aLostBlockAndBytesAfterTheEndAreReported() throws IOException {
        byte[] whole = write(severalBlocks());
        List<Integer> blocks = blockOffsets(whole);
        ByteArrayOutputStream shorter = new ByteArrayOutputStream();
        shorter.write(whole, 0, blocks.get(1));
        shorter.write(whole, blocks.get(2), whole.length - blocks.get(2));

        assertThat(refusal(shorter.toByteArray())).contains("at offset " + blocks.get(1), "checksum");
        assertThat(refusal(Arrays.copyOf(whole, whole.length + 1)))
                .contains("at offset " + whole.length, "more follows");
    }

    @Test
    void anotherFormatIsRefusedByNumber() {
        assertThat(refusal("millrace backup 2\nwhatever".getBytes(UTF_8))).contains("has format 2", "reads format 1");
    }

    @Test
    void aCheckGivesTheHeaderAndTheSchemasByTheirIds() throws IOException {
        CheckedBackup checked = CheckedBackup.of(Files.write(folder.resolve("good"), write(FEW)));

        assertThat(checked.header()).isEqualTo(HEADER);
        assertThat(checked.records()).isEqualTo(3);
        assertThat(checked.schemas()).isEqualTo(Map.of(7L, "\"int\""));
    }

    @Test
    void aRecordForAnotherTopicIsRefused() throws IOException {
        Path file = Files.write(folder.resolve("odd"), write(List.of(new BackupRecord("orders", 0, 0, 0, "", null))));

        assertThatThrownBy(() -> CheckedBackup.of(file)).hasMessageContaining("orders-0");
    }

    @Test
    void onlyABackupIsReplaced() throws IOException {
        Backup.requireReplaceable(Files.write(folder.resolve("old"), write(FEW)));

        assertThatThrownBy(() -> Backup.requireReplaceable(Files.writeString(folder.resolve("notes"), "mine")))
                .hasMessageContaining("is not a backup");
        assertThatThrownBy(() -> Backup.requireReplaceable(folder)).hasMessageContaining("is not a backup");
        assertThatThrownBy(() -> Backup.requireReplaceable(folder.resolve("no/file")))
                .hasMessageContaining("no folder");
    }

    private static List<Object> partsOf(BackupRecord record) {
        ByteBuffer value = record.value() == null ? null : ByteBuffer.wrap(record.value());
        return Arrays.asList(
                record.topic(), record.partition(), record.offset(), record.timestamp(), record.key(), value);
    }

    private static List<BackupRecord> severalBlocks() {
        Random random = new Random(1);
        return IntStream.range(0, 7)
                .mapToObj(offset -> {
                    byte[] value = new byte[400_000];
                    random.nextBytes(value);
                    return new BackupRecord(Topics.PAYLOADS, 0, offset, 0, "piece#" + offset, value);
                })
                .toList();
    }

    private static List<Integer> blockOffsets(byte[] file) {
        List<Integer> offsets = new ArrayList<>();
        for (int at = BackupFormat.firstLine().length; at < file.length; ) {
            offsets.add(at);
            at += BackupFormat.FRAME_BYTES + ByteBuffer.wrap(file).getInt(at);
        }
        return offsets;
    }

    private static byte[] write(List<BackupRecord> records) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        BackupWriter writer = new BackupWriter(file, HEADER);
        records.forEach(writer::add);
        assertThat(writer.finish()).isEqualTo(records.size());
        return file.toByteArray();
    }

    private static List<BackupRecord> read(byte[] file) throws IOException {
        List<BackupRecord> records = new ArrayList<>();
        try (BackupReader reader = new BackupReader(new ByteArrayInputStream(file), "file")) {
            reader.read(records::add);
        }
        return records;
    }

    private static String refusal(byte[] file) {
        return catchThrowableOfType(BackupException.class, () -> read(file)).getMessage();
    }
}
