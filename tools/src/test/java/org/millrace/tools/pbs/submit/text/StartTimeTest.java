package org.millrace.tools.pbs.submit.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartTimeTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-31T12:00:30+01:00");

    @ParameterizedTest
    @CsvSource({
        "1530, 2027-01-31T14:30:00Z",
        "1200, 2027-01-31T11:00:00Z",
        "1200.10, 2027-02-01T11:00:10Z",
        "0900, 2027-02-01T08:00:00Z",
        "300900, 2027-03-30T08:00:00Z",
        "01150900, 2028-01-15T08:00:00Z",
        "02290900, 2028-02-29T08:00:00Z",
        "3501011200, 2035-01-01T11:00:00Z",
        "202001011200.05, 2020-01-01T11:00:05Z"
    })
    void whatIsLeftOutPutsTheTimeAhead(String text, Instant expected) {
        assertThat(StartTime.parse(text, NOW)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "noon", "153", "2460", "1530.7", "320900", "202702300900", "15:30"})
    void refusesWhatIsNoTime(String text) {
        assertThat(StartTime.parse(text, NOW)).isEmpty();
    }
}
