package org.millrace.owner.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.owner.ScriptedOwner.NOON;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.owner.ScriptedOwner;
import org.millrace.owner.table.Key;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.CommonEvent.RequestsForgotten;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.CommonRow.LastInput;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.topic.DeadLetter;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;

class OwnerTopologyTest {
    private static final ShardId SHARD = ShardId.ADMISSION;

    private final SchemaRegistry registry = new MemoryRegistry();
    private final Wire wire = new Wire(registry);
    private final LiveStores liveStores = new LiveStores();
    private final List<Taken> promises = new ArrayList<>();
    private TopologyTestDriver driver;

    @BeforeEach
    void start(@TempDir Path stores) {
        Properties settings = new Properties();
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stores.toString());
        driver = new TopologyTestDriver(
                new OwnerTopology(Layout.DEFAULT, wire, liveStores)
                        .onPromise(promises::add)
                        .add(new ScriptedOwner(), "")
                        .build(),
                settings,
                NOON);
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    private void send(byte[] value) {
        send(value, NOON);
    }

    private void send(byte[] value, Instant written, Header... headers) {
        driver.createInputTopic(
                        Topics.commands(SHARD),
                        Serdes.String().serializer(),
                        Serdes.ByteArray().serializer())
                .pipeInput(new TestRecord<>("server", value, new RecordHeaders(headers), written));
    }

    private void say(String word) {
        send(wire.commands(SHARD).encode(ScriptedOwner.request(word, word)));
    }

    private <T> List<T> read(String topic, WireFormat<T> format) {
        return driver
                .createOutputTopic(
                        topic,
                        Serdes.String().deserializer(),
                        Serdes.ByteArray().deserializer())
                .readValuesToList()
                .stream()
                .map(format::decode)
                .toList();
    }

    private List<Event> events() {
        return read(Topics.events(SHARD), wire.events(SHARD)).stream()
                .map(EventRecord::event)
                .toList();
    }

    private List<Integer> answerCodes() {
        return events().stream()
                .filter(Answered.class::isInstance)
                .map(event -> ((Answered) event).answer().code())
                .toList();
    }

    @Test
    void garbageBecomesADeadLetterAndTheShardGoesOn() {
        send("rubbish".getBytes(UTF_8));
        send(null);
        say("one");

        assertThat(read(Topics.DEAD_LETTERS, wire.deadLetters()))
                .extracting(DeadLetter::offset)
                .containsExactly(0L, 1L);
        assertThat(answerCodes()).containsExactly(0);
    }

    @Test
    void theSenderOfACommandThatThisOwnerLacksIsTold() {
        Origin origin = ScriptedOwner.request("1", "").origin();
        send(wire.commands(ShardId.jobs(0))
                .encode(new CommandRecord(origin, false, new JobCommand.Hold(new JobRef(1, null), "u"))));

        assertThat(answerCodes()).containsExactly(PbsError.UNKNOWN_REQUEST.code());
        assertThat(read(Topics.DEAD_LETTERS, wire.deadLetters()))
                .singleElement()
                .extracting(DeadLetter::reason)
                .asString()
                .contains("Hold");
    }

    @Test
    void aStepWithAnOversizedRecordWritesOnlyItsRefusal() {
        say("swell");

        assertThat(events())
                .singleElement()
                .extracting(event -> ((Answered) event).answer().code())
                .isEqualTo(PbsError.TOO_LARGE.code());
        assertThat(driver.<String, byte[]>getKeyValueStore(SHARD.family()).get("word:" + Key.of("swell")))
                .isNull();
    }

    @Test
    void aPromiseIsPassedOnOnlyIfItsStepCanBeWritten() {
        say("promise too much");
        say("pass");
        say("promise");

        assertThat(promises).containsExactly(new Taken("ada", "promise", Answer.of("certain")));
    }

    @Test
    void admissionDecidesByTheTimeInItsInputHoweverLateItGetsThere() {
        driver.advanceWallClockTime(Duration.ofHours(1));
        say("in time");
        send(wire.commands(SHARD).encode(ScriptedOwner.request("late", "late")), NOON.plusSeconds(61));

        assertThat(answerCodes()).containsExactly(0, PbsError.EXPIRED.code());
    }

    @Test
    void aRestoredCommandKeepsTheTimeAtWhichItWasPromised() {
        Instant restored = NOON.plus(Duration.ofDays(1));
        Header copied = LogTime.firstStoredAt(NOON.toEpochMilli());
        Header garbled = new RecordHeader(copied.key(), new byte[1]);

        send(wire.commands(SHARD).encode(ScriptedOwner.request("1", "one")), restored, copied);
        send(wire.commands(SHARD).encode(ScriptedOwner.request("2", "two")), restored, garbled);

        assertThat(answerCodes()).containsExactly(0, PbsError.EXPIRED.code());
    }

    @Test
    void inputThatTheStoreHasSeenIsSkipped() {
        KeyValueStore<String, byte[]> store = driver.getKeyValueStore(SHARD.family());
        store.put("last-input:", wire.rows(SHARD.kind()).encode(new RowRecord(new LastInput(0))));

        say("refuse");
        say("one");

        assertThat(answerCodes()).containsExactly(0);
    }

    @Test
    void aLargeStoreIsShownInPagesThatEachSayWhereTheShardWas() {
        KeyValueStore<String, byte[]> store = driver.getKeyValueStore(SHARD.family());
        IntStream.range(0, StreamStore.PAGE_ROWS).forEach(i -> store.put("filler:" + Key.of(i), new byte[1]));

        CompletableFuture<StorePage> first = liveStores.page(SHARD, "");
        say("one");
        CompletableFuture<StorePage> second =
                liveStores.page(SHARD, first.join().rows().lastKey());
        say("two");

        assertThat(first.join().rows()).hasSize(StreamStore.PAGE_ROWS);
        assertThat(first.join().last()).isFalse();
        assertThat(second.join().rows().keySet()).contains("last-event:").noneMatch(key -> key.startsWith("filler"));
        assertThat(second.join().last()).isTrue();
        assertThat(wire.rows(SHARD.kind()).decode(second.join().lastEvent()).row())
                .isEqualTo(new CommonRow.LastEvent(events().size()));
    }

    @Test
    void aTickComesOnlyWhenADeadlineIsDue() {
        say("one");
        events();

        driver.advanceWallClockTime(Duration.ofMinutes(5));
        assertThat(read(Topics.commands(SHARD), wire.commands(SHARD))).isEmpty();

        driver.advanceWallClockTime(Duration.ofMinutes(30));
        assertThat(events()).containsExactly(new RequestsForgotten(1));
    }
}
