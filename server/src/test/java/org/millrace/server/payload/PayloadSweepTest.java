package org.millrace.server.payload;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.topic.Topics;

class PayloadSweepTest {
    private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");
    private static final Instant LATER = NOON.plus(PayloadSweep.LEAST_AGE).plusSeconds(1);

    private record Nested(List<String> names) {}

    private record OtherRow(Nested nested) implements Row {}

    private final List<Row> rows = new ArrayList<>();
    private final List<Row> onTheirWay = new ArrayList<>();
    private boolean hasDeadMessage;
    private boolean diesOnItsWay;
    private PayloadCopy copy;
    private PayloadSweep sweep;

    @BeforeEach
    void open(@TempDir Path folder) {
        copy = new PayloadCopy(folder);
        sweep = new PayloadSweep(copy, key -> write(key, null, LATER), new PayloadSweep.Namers() {
            @Override
            public Stream<Row> rows() {
                return rows.stream();
            }

            @Override
            public void drain() {
                rows.addAll(onTheirWay);
                hasDeadMessage |= diesOnItsWay;
            }

            @Override
            public boolean hasDeadMessage() {
                return hasDeadMessage;
            }
        });
    }

    @AfterEach
    void close() {
        copy.close();
    }

    private void write(String key, byte[] value, Instant at) {
        copy.read(new ConsumerRecord<>(
                Topics.PAYLOADS,
                0,
                copy.nextOffset(),
                at.toEpochMilli(),
                TimestampType.CREATE_TIME,
                0,
                0,
                key,
                value,
                new RecordHeaders(),
                Optional.empty()));
        copy.batchRead();
    }

    private static Row stubNaming(String payload) {
        return new JobRow.Stub(JobId.of(1), new Identity("ada", "host", List.of()), NOON, 0, payload, null);
    }

    @Test
    void onlyOldPayloadsThatNothingNamesGoAndOnlyAtTheSecondLook() {
        Stream.of("left#0", "left#1", "headless#2", "job#0", "other#0").forEach(key -> write(key, new byte[1], NOON));
        write("young#0", new byte[1], NOON.plusSeconds(60));
        rows.addAll(List.of(stubNaming("job"), new OtherRow(new Nested(List.of("other")))));

        assertThat(sweep.run(LATER)).isZero();
        assertThat(sweep.run(LATER)).isEqualTo(2);

        assertThat(copy.keysWrittenBefore(LATER)).containsExactly("job#0", "other#0", "young#0");
        assertThat(copy.piece("left#1")).isEmpty();
    }

    @Test
    void thePayloadOfAJobThatIsADeadLetterIsKeptUntilThatIsSettled() {
        write("promised#0", new byte[1], NOON);
        diesOnItsWay = true;
        sweep.run(LATER);

        assertThat(sweep.run(LATER)).isZero();
        diesOnItsWay = false;
        assertThat(sweep.run(LATER)).isZero();
        hasDeadMessage = false;
        assertThat(sweep.run(LATER)).isOne();
    }

    @Test
    void thePayloadOfACommandThatIsStillWaitingIsKept() {
        write("waiting#0", new byte[1], NOON);
        onTheirWay.add(stubNaming("waiting"));

        sweep.run(LATER);
        sweep.run(LATER);

        assertThat(copy.piece("waiting#0")).isPresent();
    }
}
