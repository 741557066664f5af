package org.millrace.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotPiece;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.broker.EmbeddedBroker;
import org.millrace.server.kafka.KafkaAccess;

/** The safeguards around trimming, on a real broker with no server. */
class KeptLogTest {
    private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
    private static final List<ShardId> SHARDS = List.of(ShardId.ADMISSION);
    private static final String EVENTS = Topics.events(ShardId.ADMISSION);

    @TempDir
    static Path folder;

    private static EmbeddedBroker broker;
    private static KafkaAccess kafka;

    private final Wire wire = new Wire(new MemoryRegistry());

    @BeforeAll
    static void start() throws IOException {
        broker = EmbeddedBroker.start(folder);
        kafka = new KafkaAccess(broker.clientSettings());
        List<NewTopic> topics = Stream.of(Topics.SNAPSHOTS, Topics.SNAPSHOT_PIECES, EVENTS)
                .map(name -> new NewTopic(name, 1, (short) 1))
                .toList();
        KafkaAccess.await(kafka.admin().createTopics(topics).all());
        KafkaAccess.await(kafka.write(EVENTS, 0, "server", new byte[0]));
    }

    @AfterAll
    static void stop() {
        kafka.close();
        broker.close();
    }

    @Test
    void aWithdrawnSnapshotIsNotListedEvenIfKafkaStillHasItsHeader() {
        SnapshotCatalog writer = new SnapshotCatalog(kafka, wire);
        SnapshotHeader late = header(2);
        List.of(header(1), header(3), late, header(4)).forEach(writer::announce);
        assertThat(writer.kept()).containsExactly(SnapshotHeader.EMPTY, header(1), header(3), header(4));

        writer.withdrawBefore(header(3));
        writer.withdrawBefore(header(1));

        assertThat(writer.kept()).containsExactly(header(3), header(4));
        assertThat(new SnapshotCatalog(kafka, wire).kept()).isEqualTo(writer.kept());
    }

    @Test
    void aSnapshotThatLacksAPieceIsNotWhole() {
        SnapshotHeader lacking = header(1, new SnapshotHeader.Section("history", 1, 1));

        assertThatThrownBy(new SnapshotReader(kafka, wire, lacking)::requireWhole)
                .hasMessageContaining("is not in " + Topics.SNAPSHOT_PIECES);
    }

    @Test
    void aSnapshotWithAnEntryThatCannotBeDecodedIsNotWhole() {
        byte[] piece =
                wire.snapshotPieces().encode(new SnapshotPiece(List.of(new SnapshotPiece.Entry("", new byte[] {7}))));
        for (String section : List.of(
                ShardId.ADMISSION.toString(),
                SnapshotItem.History.SECTION,
                SnapshotItem.Ledger.SECTION,
                SnapshotItem.RecentAnswer.SECTION)) {
            SnapshotHeader damaged = header(9, new SnapshotHeader.Section(section, 1, 1));
            KafkaAccess.await(
                    kafka.write(Topics.SNAPSHOT_PIECES, 0, SnapshotPiece.key(damaged.takenAt(), section, 0), piece));

            assertThatThrownBy(new SnapshotReader(kafka, wire, damaged)::requireWhole)
                    .hasMessageContaining("cannot read the snapshot")
                    .hasMessageNotContaining("is not in");
        }
    }

    @Test
    void aLoneServersStoresAreErasedOnlyIfOthersWorkedDuringALongAbsence(@TempDir Path stores) throws IOException {
        Instant now = Instant.now();
        Path store = Files.createDirectory(stores.resolve("millrace.owners"));
        LocalCopies copies = new LocalCopies(stores);
        copies.noteCurrent(now, true);

        assertThat(copies.eraseIfStale(kafka, SHARDS, now.plus(Duration.ofDays(30))))
                .isFalse();
        Files.setLastModifiedTime(stores.resolve("last-current"), FileTime.from(now.minus(Duration.ofMinutes(10))));
        assertThat(copies.eraseIfStale(kafka, SHARDS, now)).isFalse();
        assertThat(store).exists();
        assertThat(copies.eraseIfStale(kafka, SHARDS, now.plus(Duration.ofMinutes(6))))
                .isTrue();
        assertThat(store).doesNotExist();
    }

    @Test
    void oneOfSeveralServersErasesItsStoresAfterAnyLongAbsence(@TempDir Path stores) throws IOException {
        Instant now = Instant.now();
        LocalCopies copies = new LocalCopies(stores);
        copies.noteCurrent(now, false);

        assertThat(copies.eraseIfStale(kafka, SHARDS, now.plus(Duration.ofMinutes(14))))
                .isFalse();
        assertThat(copies.eraseIfStale(kafka, SHARDS, now.plus(Duration.ofMinutes(16))))
                .isTrue();
    }

    @Test
    void aServerThatStoodStillIsBehindOnlyOnceWhatItMissedMayBeForgotten(@TempDir Path stores) {
        Instant now = Instant.now();
        LocalCopies copies = new LocalCopies(stores);
        copies.noteCurrent(now.minus(Duration.ofDays(2)), false);

        assertThat(copies.mayHaveMissedDeletions(kafka, SHARDS, now.minus(Duration.ofDays(1))))
                .isFalse();
        assertThat(copies.mayHaveMissedDeletions(kafka, SHARDS, now.plusSeconds(1)))
                .isTrue();
    }

    private static SnapshotHeader header(int events, SnapshotHeader.Section... sections) {
        Instant at = START.plusSeconds(events);
        return new SnapshotHeader(
                SnapshotHeader.FORMAT,
                at,
                List.of(new ShardPosition(ShardId.ADMISSION, events, at)),
                List.of(sections));
    }
}
