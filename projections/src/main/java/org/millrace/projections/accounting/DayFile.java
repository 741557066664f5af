package org.millrace.projections.accounting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * One day of the accounting log. Before it appends, it reads whatever else has been written to the file, before a
 * restart or by another server, and leaves out the records that are there.
 */
final class DayFile {
    /** Time, type and id. The rest is left out of the comparison, so that a later version may add fields. */
    private static final int IDENTIFYING_PARTS = 3;

    private static final int BLOCK_BYTES = 64 << 10;

    private final Path path;
    private List<String> pending = new ArrayList<>();
    /** How many lines of each identity are in the file and have not yet come up here. */
    private Map<String, Integer> ahead = new HashMap<>();

    private long knownBytes;

    DayFile(Path path) {
        this.path = path;
    }

    /** Opens a file that only this account may read, and waits for other processes to close it. */
    static FileChannel openLocked(Path path) throws IOException {
        FileChannel file = FileChannel.open(
                path,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            file.lock();
            return file;
        } catch (IOException | RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    void add(String line) {
        pending.add(line);
    }

    void flush() throws IOException {
        try (FileChannel file = openLocked(path)) {
            catchUp(file);
            dropWhatIsWritten();
            String lines = pending.stream().map(line -> line + "\n").collect(Collectors.joining());
            Channels.newOutputStream(file.position(knownBytes)).write(lines.getBytes(UTF_8));
            knownBytes = file.position();
            pending = new ArrayList<>();
        }
    }

    private void catchUp(FileChannel file) throws IOException {
        if (file.size() < knownBytes) {
            knownBytes = 0;
            ahead.clear();
        }
        if (file.size() == knownBytes) {
            return;
        }
        InputStream input = Channels.newInputStream(file.position(knownBytes));
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] block = new byte[BLOCK_BYTES];
        for (int length = input.read(block); length >= 0; length = input.read(block)) {
            int start = 0;
            for (int end = 0; end < length; end++) {
                if (block[end] == '\n') {
                    line.write(block, start, end - start);
                    ahead.merge(identity(line.toString(UTF_8)), 1, Integer::sum);
                    knownBytes += line.size() + 1;
                    line.reset();
                    start = end + 1;
                }
            }
            line.write(block, start, length - start);
        }
        // A last line with no end was cut short by a crash or a full disk.
        file.truncate(knownBytes);
    }

    private void dropWhatIsWritten() {
        if (ahead.isEmpty()) {
            return;
        }
        List<String> missing = new ArrayList<>();
        for (String line : pending) {
            String identity = identity(line);
            Integer copies = ahead.remove(identity);
            if (copies == null) {
                missing.add(line);
            } else if (copies > 1) {
                ahead.put(identity, copies - 1);
            }
        }
        pending = missing;
        if (ahead.isEmpty()) {
            // An emptied map would keep a table the size of the whole day.
            ahead = new HashMap<>();
        }
    }

    private static String identity(String line) {
        int end = StringUtils.ordinalIndexOf(line, ";", IDENTIFYING_PARTS);
        return end < 0 ? line : line.substring(0, end);
    }
}
