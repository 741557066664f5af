package org.millrace.projections.accounting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.projections.Listener;
import org.slf4j.LoggerFactory;

/**
 * Writes accounting records to one file a day. The files themselves show what has been written, so a replay of all
 * events adds only what they lack, and several servers can share a folder.
 */
public final class AccountingLog implements Listener, AutoCloseable {
    private static final String ZONE_FILE = ".zone";
    private static final String COMPLETE_FILE = ".complete-through";

    private final Path folder;
    private final ZoneId zone;
    private final Map<LocalDate, DayFile> days = new HashMap<>();
    private final SortedMap<LocalDate, DayFile> unwritten = new TreeMap<>();
    private final Set<Path> unsynced = new HashSet<>();

    /** A folder keeps the zone that it was started in, since in another its old records would look like new ones. */
    public AccountingLog(Path folder, ZoneId zone) {
        this.folder = folder;
        try {
            makeFolder();
            this.zone = keptZone(folder, zone);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private static ZoneId keptZone(Path folder, ZoneId offered) throws IOException {
        try (FileChannel file = DayFile.openLocked(folder.resolve(ZONE_FILE))) {
            String kept = new String(Channels.newInputStream(file).readAllBytes(), UTF_8).strip();
            if (!kept.isEmpty()) {
                return ZoneId.of(kept);
            }
            Channels.newOutputStream(file).write((offered.getId() + "\n").getBytes(UTF_8));
            file.force(false);
            return offered;
        }
    }

    public ZoneId zone() {
        return zone;
    }

    @Override
    public synchronized void accounted(AccountingRecord record) {
        LocalDate date = LocalDate.ofInstant(record.at(), zone);
        DayFile day = days.computeIfAbsent(date, key -> new DayFile(fileOf(key)));
        day.add(record.line(zone));
        unwritten.put(date, day);
    }

    /** Hands new records to the operating system. If that fails, they are kept for the next call. */
    public synchronized void flush() {
        try {
            while (!unwritten.isEmpty()) {
                makeFolder();
                LocalDate date = unwritten.firstKey();
                requireNonNull(unwritten.get(date)).flush();
                unwritten.remove(date);
                unsynced.add(fileOf(date));
            }
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    /** The snapshot up to which the folder lacks nothing that a start should add, unless the folder is new. */
    public Optional<Instant> completeThrough() {
        Path file = folder.resolve(COMPLETE_FILE);
        try {
            return Files.exists(file)
                    ? Optional.of(Instant.parse(Files.readString(file).strip()))
                    : Optional.empty();
        } catch (IOException | DateTimeException unreadable) {
            LoggerFactory.getLogger(AccountingLog.class).warn("Cannot read {}: {}", file, unreadable.toString());
            return Optional.of(Instant.EPOCH);
        }
    }

    /** Syncs all records so far, and notes that a start need not replay the events of this snapshot for them. */
    public synchronized void markCompleteThrough(Instant snapshot) {
        flush();
        try {
            makeFolder();
            for (Path day : unsynced) {
                sync(day);
            }
            unsynced.clear();
            Path draft = Files.createTempFile(folder, COMPLETE_FILE, null);
            Files.move(
                    Files.writeString(draft, snapshot + "\n"),
                    folder.resolve(COMPLETE_FILE),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
        // An open day remembers every line that was in its file before this server started.
        LocalDate yesterday = LocalDate.ofInstant(snapshot, zone).minusDays(1);
        days.keySet().removeIf(date -> date.isBefore(yesterday));
    }

    private static void sync(Path day) throws IOException {
        // A site may have archived it.
        if (Files.exists(day)) {
            try (FileChannel file = DayFile.openLocked(day)) {
                file.force(false);
            }
        }
    }

    private Path fileOf(LocalDate date) {
        return folder.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(date));
    }

    @Override
    public void close() {
        flush();
    }

    private void makeFolder() throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    private UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("cannot write the accounting log in " + folder + ": " + cause, cause);
    }
}
