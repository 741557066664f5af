package org.millrace.schemas.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.model.Limits;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.topic.Wire;

class PayloadPieceTest {
    private final WireFormat<PayloadPiece> format = new Wire(new MemoryRegistry()).payloads();

    @Test
    void anOrdinaryPayloadIsOnePiece() {
        Payload payload = new Payload("true".getBytes(UTF_8), List.of(), new TreeMap<>(Map.of("EMPTY", "")), "job.sh");

        assertThat(PayloadPiece.split(payload))
                .singleElement()
                .extracting(PayloadPiece::content)
                .usingRecursiveComparison()
                .isEqualTo(payload);
    }

    @Test
    void theLargestPayloadFitsRecordsAndComesBackWhole() {
        byte[] script = new byte[Limits.SCRIPT_BYTES];
        new Random(1).nextBytes(script);
        SortedMap<String, String> environment = new TreeMap<>();
        IntStream.range(0, 8).forEach(i -> environment.put("V" + i, "x" + "😀".repeat(60_000)));
        Payload payload =
                new Payload(script, Collections.nCopies(9, "é".repeat(60_000)), environment, "€".repeat(900_000));

        List<byte[]> records =
                PayloadPiece.split(payload).stream().map(format::encode).toList();
        Payload joined = PayloadPiece.join(records.stream().map(format::decode).toList());

        assertThat(records).allMatch(record -> record.length <= Limits.RECORD_BYTES);
        assertThat(Arrays.equals(joined.script(), script)).isTrue();
        assertThat(joined).usingRecursiveComparison().ignoringFields("script").isEqualTo(payload);
    }
}
