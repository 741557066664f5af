package org.millrace.server.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;

/**
 * A server's stores and its copy of the payloads. They follow compacted topics, which forget in time that a key was
 * deleted, so a copy that has been left behind for long would keep rows that are gone.
 */
public final class LocalCopies {
    private final Path folder;
    private final Path lastCurrent;

    public LocalCopies(Path folder) {
        this.folder = folder;
        lastCurrent = folder.resolve("last-current");
    }

    /** Before anything opens them: erases them if other servers have worked while this one was long away. */
    public boolean eraseIfStale(KafkaAccess kafka, List<ShardId> shards, Instant now) throws IOException {
        if (!Files.exists(lastCurrent)) {
            return false;
        }
        Instant left = Files.getLastModifiedTime(lastCurrent).toInstant();
        if (left.plus(Retention.LEAST_TOMBSTONE_LIFE).isAfter(now)) {
            return false;
        }
        // Its own last events came a little after its last note.
        Instant afterLeaving = left.plus(Duration.ofMinutes(1));
        if (kafka.offsetsAt(shards.stream().map(EventReader::partitionOf).toList(), afterLeaving)
                .isEmpty()) {
            return false;
        }
        try (DirectoryStream<Path> copies = Files.newDirectoryStream(folder, "{millrace.*,payloads}")) {
            for (Path copy : copies) {
                Utils.delete(copy.toFile());
            }
        }
        return true;
    }

    void noteCurrent() {
        try {
            Files.write(lastCurrent, new byte[0]);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
