package org.millrace.owner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class LogTimeTest {
    private static long timeOf(TimestampType type, Header... headers) {
        return new LogTime()
                .extract(
                        new ConsumerRecord<>(
                                "commands",
                                0,
                                0,
                                900,
                                type,
                                0,
                                0,
                                "",
                                "",
                                new RecordHeaders(headers),
                                Optional.empty()),
                        0);
    }

    @Test
    void onlyABrokersStampCounts() {
        assertThat(timeOf(TimestampType.LOG_APPEND_TIME)).isEqualTo(900);
        assertThat(timeOf(TimestampType.CREATE_TIME)).isGreaterThan(900);
    }

    @Test
    void aRestoredCommandKeepsTheTimeAtWhichItWasPromised() {
        Header copied = LogTime.firstStoredAt(7);

        assertThat(timeOf(TimestampType.LOG_APPEND_TIME, copied)).isEqualTo(7);
        assertThat(timeOf(TimestampType.LOG_APPEND_TIME, new RecordHeader(copied.key(), new byte[1])))
                .isEqualTo(900);
    }
}
