package org.millrace.projections.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountingLogTest {
    private static final Instant EVENING = Instant.parse("2026-03-01T23:59:58Z");
    private static final AccountingRecord QUEUED = new AccountingRecord(EVENING, 'Q', "1.head", "queue=workq");
    private static final AccountingRecord STARTED = new AccountingRecord(EVENING, 'S', "1.head", "jobname=é");
    private static final AccountingRecord ENDED =
            new AccountingRecord(EVENING.plusSeconds(5), 'E', "1.head", "Exit_status=0");

    @TempDir
    Path home;

    private Path folder() {
        return home.resolve("accounting");
    }

    private void serve(ZoneId zone, AccountingRecord... records) {
        try (AccountingLog log = new AccountingLog(folder(), zone)) {
            Arrays.stream(records).forEach(log::accounted);
        }
    }

    private List<String> day(String name) throws IOException {
        return Files.readAllLines(folder().resolve(name));
    }

    private static List<String> lines(AccountingRecord... records) {
        return Arrays.stream(records).map(record -> record.line(ZoneOffset.UTC)).toList();
    }

    @Test
    void writesOnePrivateFileForEachLocalDay() throws IOException {
        serve(ZoneOffset.UTC, QUEUED, ENDED);

        assertThat(day("20260301")).containsExactly("03/01/2026 23:59:58;Q;1.head;queue=workq");
        assertThat(day("20260302")).containsExactly("03/02/2026 00:00:03;E;1.head;Exit_status=0");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder().resolve("20260301"))))
                .isEqualTo("rw-------");
    }

    @Test
    void aCrashAtAnyByteIsMadeGoodByTheNextReplay() throws IOException {
        serve(ZoneOffset.UTC, QUEUED, QUEUED, STARTED);
        Path file = folder().resolve("20260301");
        byte[] whole = Files.readAllBytes(file);

        for (int kept = 0; kept <= whole.length; kept++) {
            Files.write(file, Arrays.copyOf(whole, kept));
            serve(ZoneOffset.UTC, QUEUED, QUEUED, STARTED);
            assertThat(file).hasBinaryContent(whole);
        }
    }

    @Test
    void serversThatShareAFolderWriteEachRecordOnce() throws IOException {
        try (AccountingLog first = new AccountingLog(folder(), ZoneOffset.UTC);
                AccountingLog second = new AccountingLog(folder(), ZoneOffset.UTC)) {
            first.accounted(QUEUED);
            first.flush();
            second.accounted(QUEUED);
            second.accounted(STARTED);
            second.flush();
            first.accounted(STARTED);
        }

        assertThat(day("20260301")).isEqualTo(lines(QUEUED, STARTED));
    }

    @Test
    void aReplayThatStartsLateKeepsOlderRecords() throws IOException {
        serve(ZoneOffset.UTC, QUEUED);
        serve(ZoneOffset.UTC, STARTED);

        assertThat(day("20260301")).isEqualTo(lines(QUEUED, STARTED));
    }

    @Test
    void aChangeOfTimeZoneRepeatsNothing() throws IOException {
        serve(ZoneOffset.UTC, QUEUED, ENDED);
        serve(ZoneId.of("Asia/Tokyo"), QUEUED, ENDED);

        assertThat(day("20260302")).isEqualTo(lines(ENDED));
    }

    @Test
    void recordsOutliveAFailedFlush() throws IOException {
        try (AccountingLog log = new AccountingLog(folder(), ZoneOffset.UTC)) {
            Path obstacle = Files.createDirectory(folder().resolve("20260301"));
            log.accounted(QUEUED);
            assertThatThrownBy(log::flush).hasMessageContaining("cannot write the accounting log");
            Files.delete(obstacle);
        }

        assertThat(day("20260301")).isEqualTo(lines(QUEUED));
    }
}
