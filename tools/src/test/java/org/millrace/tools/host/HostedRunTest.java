package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

class HostedRunTest {
    private static final String ID = "0123456789abcdef0123456789abcdef";

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    @ParameterizedTest
    @ValueSource(ints = {Integer.MAX_VALUE, -1, (8 << 20) + 1})
    void refusesAnOversizedFrameOnItsLengthAlone(int size) {
        byte[] header =
                ByteBuffer.allocate(5).put((byte) Frame.HELLO).putInt(size).array();

        assertThatThrownBy(() -> HostedRun.receive(link(header))).isInstanceOf(ProtocolException.class);
        assertThat(sent.toString(UTF_8)).contains("too large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1|",
                "1|qstat|../other|/|18|0|0|0|",
                "1|qstat|" + ID + "|/|18|0|0|2|one|",
                "1|qstat|" + ID + "|/|18|0|0|-1|",
                "1|qstat|" + ID + "|/|mask|0|0|0|"
            })
    void refusesAMalformedCall(String fields) {
        assertThatThrownBy(() -> HostedRun.receive(link(hello(fields)))).isInstanceOf(ProtocolException.class);
        assertThat(sent.toString(UTF_8)).contains("malformed call");
    }

    @Test
    void tellsARelayOfAnotherReleaseSo() {
        assertThatThrownBy(() -> HostedRun.receive(link(hello("2|qstat|")))).isInstanceOf(ProtocolException.class);
        assertThat(sent.toString(UTF_8)).contains("different releases");
    }

    @Test
    void takesNoCallThatIsCutShort() {
        byte[] whole = hello("1|qdel|" + ID + "|/|18|0|0|1|12|");

        assertThatThrownBy(() -> HostedRun.receive(link(Arrays.copyOf(whole, whole.length - 2))))
                .isInstanceOf(EOFException.class);
    }

    @Test
    void readsTheEnvironmentAsGetenvDoes() throws IOException {
        Hello hello = link(hello("1|qsub|" + ID + "|/tmp|18|1|0|1|A=1|B=x=y|B=later|junk|EMPTY=|"))
                .readHello();

        assertThat(hello.arguments()).containsExactly("A=1");
        assertThat(hello.environment()).isEqualTo(Map.of("B", "x=y", "EMPTY", ""));
    }

    @Test
    void aKeptRefusalIsRefusedAgainInTheSameWords() throws IOException {
        PbsException refusal = PbsError.UNKNOWN_QUEUE.about("fats").advising("did you mean fast?");

        CallResult kept = CallResult.decodeAll(
                        CallResult.refusal("r.1", refusal).encode())
                .get("r.1");

        assertThatThrownBy(() -> Ifl.await(kept.asFuture()))
                .usingRecursiveComparison()
                .isEqualTo(refusal);
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Paris, +01:00",
        ":/usr/share/zoneinfo/Asia/Tokyo, +09:00",
        "UTC+3, -03:00",
        "<+0530>-5:30, +05:30",
        "EST5EDT, -05:00",
        "'', Z",
        "Nowhere/Land, Z"
    })
    void readsTheCallersZoneAsTheCLibraryDoes(String setting, String offsetInWinter) {
        Instant winter = Instant.parse("2026-01-15T00:00:00Z");

        assertThat(DescribedCaller.zoneNamed(setting).getRules().getOffset(winter))
                .hasToString(offsetInWinter);
    }

    private RelayLink link(byte[] received) {
        return new RelayLink(new ByteArrayInputStream(received), sent);
    }

    private static byte[] hello(String fields) {
        byte[] payload = fields.replace('|', '\0').getBytes(UTF_8);
        return ByteBuffer.allocate(5 + payload.length)
                .put((byte) Frame.HELLO)
                .putInt(payload.length)
                .put(payload)
                .array();
    }
}
