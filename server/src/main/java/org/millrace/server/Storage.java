package org.millrace.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.backup.RestoreMark;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;
import org.millrace.server.snapshot.LocalCopies;

/** Gets a server's disk and its Kafka ready for the shards. */
final class Storage {
    private Storage() {}

    static void makeFolders(ServerSettings settings) throws IOException {
        Files.createDirectories(settings.home().sockets());
        Files.setPosixFilePermissions(
                Files.createDirectories(settings.instance().stores()), PosixFilePermissions.fromString("rwx------"));
    }

    /** Makes or checks the topics, and erases local stores that the log cannot bring up to date. */
    static void prepare(ServerSettings settings, KafkaAccess kafka, Consumer<String> progress) throws IOException {
        RestoreMark.refuseIfSet(kafka.admin());
        List<ShardId> all = Owners.shardsIn(kafka, settings.layout());
        ClusterTopics.ensure(kafka.admin(), all);
        LocalCopies copies = new LocalCopies(settings.instance().stores());
        if (copies.eraseIfOfAnotherLog(kafka)) {
            progress.accept("Erased the stores, which were of a log that has been replaced");
        }
        if (copies.eraseIfStale(kafka, all, Instant.now())) {
            progress.accept("Erased the stores, which have fallen too far behind, to copy them anew");
        }
    }
}
