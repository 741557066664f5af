package org.millrace.server.snapshot;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;

/**
 * A server's stores and its copy of the payloads. They follow compacted topics, which forget in time that a key was
 * deleted, so a copy that has been left behind for long would keep rows that are gone.
 */
public final class LocalCopies {
    /** A server's own last events may come this long after its last note, since it makes none during a snapshot. */
    private static final Duration LAST_EVENTS = Duration.ofMinutes(5);

    private static final String ALONE = "alone";

    private final Path folder;
    private final Path lastCurrent;
    private @Nullable Instant noted;

    public LocalCopies(Path folder) {
        this.folder = folder;
        lastCurrent = folder.resolve("last-current");
    }

    /** Before anything opens them: erases them if this server was long away, and others may have worked meanwhile. */
    public boolean eraseIfStale(KafkaAccess kafka, List<ShardId> shards, Instant now) throws IOException {
        if (!Files.exists(lastCurrent)) {
            return false;
        }
        Instant left = Files.getLastModifiedTime(lastCurrent).toInstant();
        if (left.plus(Retention.LEAST_TOMBSTONE_LIFE).isAfter(now)) {
            return false;
        }
        List<TopicPartition> events =
                shards.stream().map(EventReader::partitionOf).toList();
        if (Files.readString(lastCurrent).equals(ALONE)
                && kafka.offsetsAt(events, left.plus(LAST_EVENTS)).isEmpty()) {
            return false;
        }
        erase();
        return true;
    }

    /** Before anything opens them: erases them if the topics have been made anew, as by a restore. */
    public boolean eraseIfOfAnotherLog(KafkaAccess kafka) throws IOException {
        String topic = Topics.events(ShardId.ADMISSION);
        String id = requireNonNull(KafkaAccess.await(
                                kafka.admin().describeTopics(List.of(topic)).allTopicNames())
                        .get(topic))
                .topicId()
                .toString();
        Path note = folder.resolve("log-id");
        String known = Files.exists(note) ? Files.readString(note) : "";
        boolean isAnother = !known.isEmpty() && !known.equals(id);
        if (isAnother) {
            erase();
        }
        if (!known.equals(id)) {
            Files.writeString(note, id);
        }
        return isAnother;
    }

    private void erase() throws IOException {
        try (DirectoryStream<Path> copies = Files.newDirectoryStream(folder, "{millrace.*,payloads}")) {
            for (Path copy : copies) {
                Utils.delete(copy.toFile());
            }
        }
    }

    /** For a server that is running: whether it stood still for so long that Kafka may have forgotten a deletion. */
    boolean mayHaveMissedDeletions(KafkaAccess kafka, List<ShardId> shards, Instant forgottenBefore) {
        Instant left = noted;
        if (left == null || left.plus(LAST_EVENTS).isAfter(forgottenBefore)) {
            return false;
        }
        List<TopicPartition> events =
                shards.stream().map(EventReader::partitionOf).toList();
        return !kafka.offsetsAt(events, left.plus(LAST_EVENTS)).equals(kafka.offsetsAt(events, forgottenBefore));
    }

    void noteCurrent(Instant now, boolean isAlone) {
        noted = now;
        try {
            Files.writeString(lastCurrent, isAlone ? ALONE : "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
