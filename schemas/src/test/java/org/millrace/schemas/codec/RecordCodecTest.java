package org.millrace.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.millrace.model.request.Recurring;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.registry.SchemaRegistry;

class RecordCodecTest {
    enum Colour {
        RED,
        BLUE
    }

    sealed interface Pet {}

    record Cat(String name) implements Pet {}

    record Fish() implements Pet {}

    record Home(
            String name,
            int rooms,
            long area,
            boolean owned,
            Instant built,
            Colour door,
            @Nullable Integer floor,
            List<Pet> pets,
            SortedMap<String, Long> bills,
            @Nullable Pet guest) {}

    record Before(String name, String motto) {}

    record After(@Nullable Long age, String name, List<String> tags, boolean retired) {}

    record Demanding(String name, long age) {}

    @Recurring
    record Motto(String words) {}

    record Wall(List<Motto> mottoes, int height) {}

    interface Open {}

    record Holder(Open content) {}

    sealed interface Known extends Open {}

    record Tick() implements Known {}

    sealed interface Newer extends Open {}

    record Tock() implements Newer {}

    private static final RecordCodec<Home> HOMES = codec(Home.class);

    private static <T> RecordCodec<T> codec(Class<T> type) {
        return new RecordCodec<>(type, "Subject", Map.of());
    }

    private static <W, R> R pass(W value, RecordCodec<W> writer, RecordCodec<R> reader) {
        SchemaRegistry registry = new MemoryRegistry();
        return new WireFormat<>(reader, registry, "s").decode(new WireFormat<>(writer, registry, "s").encode(value));
    }

    private static Home home(String name, int rooms, long area, List<String> cats) {
        List<Pet> pets = Stream.<Pet>concat(cats.stream().map(Cat::new), Stream.of(new Fish()))
                .toList();
        return new Home(
                name,
                rooms,
                area,
                rooms > 0,
                Instant.ofEpochMilli(rooms),
                Colour.BLUE,
                rooms % 2 == 0 ? null : rooms,
                pets,
                new TreeMap<>(Map.of(name, area)),
                cats.isEmpty() ? null : new Cat(name));
    }

    @Property(seed = "1")
    void whatIsWrittenIsRead(@ForAll String name, @ForAll int rooms, @ForAll long area, @ForAll List<String> cats) {
        Home home = home(name, rooms, area, cats);
        assertThat(pass(home, HOMES, HOMES)).isEqualTo(home);
    }

    @Test
    void avroItselfReadsTheBytes() throws IOException {
        byte[] bytes = new WireFormat<>(HOMES, new MemoryRegistry(), "s").encode(home("café", 3, 70, List.of("Tom")));
        Schema published = new Schema.Parser().parse(HOMES.schema().toString());

        GenericRecord read = new GenericDatumReader<GenericRecord>(published)
                .read(null, DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null));

        assertThat(Arrays.copyOf(bytes, 5)).containsExactly(0, 0, 0, 0, 1);
        assertThat(read.get("name")).hasToString("café");
        assertThat(read.get("pets")).hasToString("[{\"name\": \"Tom\"}, {}]");
        assertThat(read.get("floor")).isEqualTo(3);
    }

    @Test
    void equalValuesOfARecurringRecordShareOneCopy() {
        RecordCodec<Motto> mottoes = codec(Motto.class);
        Motto sameHash = new Motto("BB");

        Motto first = pass(new Motto("Aa"), mottoes, mottoes);

        assertThat(pass(new Motto("Aa"), mottoes, mottoes)).isSameAs(first);
        assertThat(pass(sameHash, mottoes, mottoes)).hasSameHashCodeAs(first).isEqualTo(sameHash);
    }

    @Property(seed = "7", tries = 200)
    void recurringRecordsAreReadRightWhateverWasReadBefore(
            @ForAll List<@Size(max = 12) List<@CharRange(from = 'a', to = 'b') @StringLength(max = 3) String>> walls) {
        WireFormat<Wall> format = new WireFormat<>(codec(Wall.class), new MemoryRegistry(), "s");
        for (List<String> words : walls) {
            Wall wall = new Wall(words.stream().map(Motto::new).toList(), words.size());

            assertThat(format.decode(format.encode(wall))).isEqualTo(wall);
        }
    }

    @Test
    void aRecordThatIsCutShortIsNotTakenForOneThatWasReadBefore() {
        WireFormat<Motto> format = new WireFormat<>(codec(Motto.class), new MemoryRegistry(), "s");
        byte[] whole = format.encode(new Motto("onward and ever upward"));
        format.decode(whole);

        assertThatThrownBy(() -> format.decode(Arrays.copyOf(whole, whole.length - 1)))
                .isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void newFieldsTakeDefaultsAndDroppedOnesArePassedOver() {
        assertThat(pass(new Before("ada", "onward"), codec(Before.class), codec(After.class)))
                .isEqualTo(new After(null, "ada", List.of(), false));
    }

    @Test
    void aNewFieldWithoutADefaultCannotBeMadeUp() {
        assertThatThrownBy(() -> pass(new Before("ada", ""), codec(Before.class), codec(Demanding.class)))
                .isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void anUnknownTypeIsNeverTakenForAKnownOneOfTheSameShape() {
        RecordCodec<Holder> older = new RecordCodec<>(Holder.class, "Holder", Map.of(Open.class, List.of(Known.class)));
        RecordCodec<Holder> newer =
                new RecordCodec<>(Holder.class, "Holder", Map.of(Open.class, List.of(Known.class, Newer.class)));

        assertThat(pass(new Holder(new Tick()), newer, older)).isEqualTo(new Holder(new Tick()));
        assertThatThrownBy(() -> pass(new Holder(new Tock()), newer, older))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("Tock");
    }

    @Property(seed = "2", tries = 2000)
    void garbageIsReadOrRefusedButNeverCrashes(@ForAll byte[] body) {
        WireFormat<Home> format = new WireFormat<>(HOMES, new MemoryRegistry(), "s");
        byte[] bytes = ByteBuffer.allocate(5 + body.length)
                .put(format.register())
                .put(body)
                .array();

        Throwable thrown = catchThrowable(() -> format.decode(bytes));

        assertThat(thrown == null || thrown instanceof UnreadableRecordException)
                .as("%s", thrown)
                .isTrue();
    }

    @Test
    void aHugeClaimedLengthIsRefusedWithoutTakingMemory() {
        WireFormat<Before> format = new WireFormat<>(codec(Before.class), new MemoryRegistry(), "s");
        byte[] twoGigabytes = {(byte) 0xe0, (byte) 0xff, (byte) 0xff, (byte) 0xff, 0x0f};
        byte[] bytes =
                ByteBuffer.allocate(10).put(format.register()).put(twoGigabytes).array();

        assertThatThrownBy(() -> format.decode(bytes))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("longer than");
    }
}
