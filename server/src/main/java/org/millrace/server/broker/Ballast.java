package org.millrace.server.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that is given up when the disk fills. Kafka ends its process at the first write that fails, so this keeps it
 * going, with room for the jobs that are already in, while the gateway refuses new ones.
 */
final class Ballast implements AutoCloseable {
    static final int BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Ballast.class);
    private static final long DROP_BELOW_BYTES = BYTES / 2;
    private static final long RESTORE_ABOVE_BYTES = 4L * BYTES;

    private final Path file;
    private final LongSupplier freeBytes;
    private final ScheduledExecutorService watch =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "disk-watch"));

    Ballast(Path file, LongSupplier freeBytes) {
        this.file = file;
        this.freeBytes = freeBytes;
    }

    static Ballast keepIn(Path folder) {
        Ballast ballast = new Ballast(folder.resolve("ballast"), folder.toFile()::getUsableSpace);
        var unused = ballast.watch.scheduleWithFixedDelay(ballast::adjust, 0, 100, TimeUnit.MILLISECONDS);
        return ballast;
    }

    void adjust() {
        long free = freeBytes.getAsLong();
        try {
            if (free < DROP_BELOW_BYTES && Files.deleteIfExists(file)) {
                LOG.error("The disk that holds {} is full. New jobs are refused until there is room", file.getParent());
            } else if (free > RESTORE_ABOVE_BYTES && file.toFile().length() < BYTES) {
                write();
            }
        } catch (IOException failure) {
            LOG.debug("Cannot adjust {}", file, failure);
        }
    }

    private void write() throws IOException {
        // Zeros would take no room on a file system that compresses.
        byte[] noise = new byte[1 << 20];
        new Random().nextBytes(noise);
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int written = 0; written < BYTES; written += noise.length) {
                out.write(noise);
            }
        }
    }

    @Override
    public void close() {
        watch.shutdownNow();
    }
}
