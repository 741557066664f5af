package org.millrace.agent.usage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every process on the machine at one moment. One reading serves all runs of all agents in this JVM. */
public final class ProcessTable {
    private static final long MILLIS_PER_TICK = 10;
    private static final long PAGE_BYTES = pageBytes();

    // Reading a process takes about 25 microseconds, so this pace costs half a percent of a core.
    private static final long PAUSE_MILLIS_PER_PROCESS = 5;
    private static final long SHORTEST_PAUSE_MILLIS = 1000;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    // Positions in /proc/PID/stat, counted from the field after the name.
    private static final int PARENT = 1;
    private static final int OWN_TICKS = 11;
    private static final int CHILD_TICKS = 13;
    private static final int VIRTUAL_BYTES = 20;
    private static final int RESIDENT_PAGES = 21;

    private static @Nullable ProcessTable latest;

    private final long readAtNanos = System.nanoTime();
    private final Map<Long, Entry> byPid = new HashMap<>();
    private final Map<Long, List<Entry>> byParent = new HashMap<>();

    /** @param reapedCpuMillis of children that it has waited for */
    record Entry(long pid, long parent, long cpuMillis, long reapedCpuMillis, long residentBytes, long virtualBytes) {}

    private ProcessTable() {
        byte[] buffer = new byte[1024];
        for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                read(name, buffer).ifPresent(entry -> {
                    byPid.put(entry.pid(), entry);
                    byParent.computeIfAbsent(entry.parent(), parent -> new ArrayList<>())
                            .add(entry);
                });
            }
        }
    }

    /** The same table until it is due for another reading, which is later the more processes there are. */
    public static synchronized ProcessTable recent() {
        if (latest == null || latest.isDue()) {
            latest = new ProcessTable();
        }
        return latest;
    }

    private boolean isDue() {
        long pause = Math.max(
                SHORTEST_PAUSE_MILLIS, Math.min(byPid.size() * PAUSE_MILLIS_PER_PROCESS, LONGEST_PAUSE_MILLIS));
        return System.nanoTime() - readAtNanos >= TimeUnit.MILLISECONDS.toNanos(pause);
    }

    public long readAtNanos() {
        return readAtNanos;
    }

    /** What a shepherd's descendants use; nothing if it is not in the table. */
    public Optional<TreeUsage> below(long shepherdPid) {
        Entry shepherd = byPid.get(shepherdPid);
        if (shepherd == null) {
            return Optional.empty();
        }
        List<Entry> tree = new ArrayList<>(byParent.getOrDefault(shepherdPid, List.of()));
        for (int i = 0; i < tree.size() && tree.size() <= byPid.size(); i++) {
            tree.addAll(byParent.getOrDefault(tree.get(i).pid(), List.of()));
        }
        return Optional.of(new TreeUsage(shepherd.reapedCpuMillis(), tree));
    }

    /** Nothing if the process has ended meanwhile. */
    private static Optional<Entry> read(String pid, byte[] buffer) {
        try (InputStream stat = new FileInputStream("/proc/" + pid + "/stat")) {
            String text = new String(buffer, 0, Math.max(0, stat.read(buffer)), ISO_8859_1);
            String[] fields = text.substring(text.lastIndexOf(')') + 1).strip().split(" ", RESIDENT_PAGES + 2);
            if (fields.length <= RESIDENT_PAGES) {
                return Optional.empty();
            }
            return Optional.of(new Entry(
                    Long.parseLong(pid),
                    Long.parseLong(fields[PARENT]),
                    cpuMillis(fields, OWN_TICKS),
                    cpuMillis(fields, CHILD_TICKS),
                    Long.parseLong(fields[RESIDENT_PAGES]) * PAGE_BYTES,
                    Long.parseLong(fields[VIRTUAL_BYTES])));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** User time is followed by system time. */
    private static long cpuMillis(String[] fields, int position) {
        return (Long.parseLong(fields[position]) + Long.parseLong(fields[position + 1])) * MILLIS_PER_TICK;
    }

    private static long pageBytes() {
        try {
            return bytesIn("/proc/self/smaps", "KernelPageSize:").orElse(4096L);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the first line such as {@code Pss: 120 kB}. */
    static Optional<Long> bytesIn(String file, String label) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of(file), ISO_8859_1)) {
            return lines.filter(line -> line.startsWith(label))
                    .findFirst()
                    .map(line -> Long.parseLong(line.split("\\s+")[1]) * 1024);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
