package org.millrace.model.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

class RecurrenceTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RRULE:FREQ=DAILY;INTERVAL=10;COUNT=2              | 20300101T090000 20300111T090000
            freq=weekly;byday=sa,su                           | 20300105T090000 20300106T090000 20300112T090000
            FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU        | 20300101T090000 20300113T090000 20300115T090000
            FREQ=MONTHLY;BYDAY=-1FR                           | 20300125T090000 20300222T090000 20300329T090000
            FREQ=MONTHLY;BYMONTHDAY=31                        | 20300131T090000 20300331T090000 20300531T090000
            FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13               | 20300913T090000 20301213T090000 20310613T090000
            FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1     | 20300131T090000 20300228T090000 20300329T090000
            FREQ=YEARLY;BYMONTH=11;BYDAY=4TH                  | 20301128T090000 20311127T090000 20321125T090000
            FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29               | 20320229T090000 20360229T090000 20400229T090000
            FREQ=YEARLY;BYYEARDAY=-1;UNTIL=20311231           | 20301231T090000 20311231T090000
            FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO                   | 20301230T090000 20311229T090000 20330103T090000
            FREQ=HOURLY;INTERVAL=10;BYMINUTE=30               | 20300101T093000 20300101T193000 20300102T053000
            FREQ=MINUTELY;UNTIL=20300101T140100Z              | 20300101T090000 20300101T090100
            """)
    void aRuleOccursAsTheStandardSays(String rule, String expected) {
        assertThat(firstThree(rule, "20300101T090000")).isEqualTo(expected);
    }

    @Test
    void theTimeOnTheWallStaysWhenTheClocksChange() {
        assertThat(firstThree("FREQ=DAILY", "20300309T090000"))
                .isEqualTo("20300309T090000 20300310T090000 20300311T090000");
        assertThat(firstThree("FREQ=DAILY", "20300309T023000"))
                .isEqualTo("20300309T023000 20300310T033000 20300311T023000");
        assertThat(firstThree("FREQ=DAILY", "20301102T013000"))
                .isEqualTo("20301102T013000 20301103T013000 20301104T013000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=DAYLY                         | 6
            RRULE:FREQ=DAILY;BYHOUR=1,24       | 27
            FREQ=DAILY;INTERVAL=0              | 21
            FREQ=DAILY;INTERVALL=2             | 12
            FREQ=DAILY;;COUNT=1                | 12
            FREQ=DAILY;FREQ=DAILY              | 12
            FREQ=DAILY;COUNT=2;UNTIL=20310101  | 20
            FREQ=DAILY;UNTIL=20310231          | 18
            FREQ=WEEKLY;BYDAY=2MO              | 13
            FREQ=WEEKLY;BYDAY=MON              | 19
            FREQ=DAILY;BYSETPOS=1              | 12
            BYDAY=MO                           | 9
            """)
    void aBadRuleIsRefusedWithThePositionOfTheFault(String rule, int position) {
        PbsException refusal = catchThrowableOfType(PbsException.class, () -> firstThree(rule, "20300101T000000"));

        assertThat(refusal.error()).isEqualTo(PbsError.BAD_VALUE);
        assertThat(refusal.advice()).contains("at character " + position + " ");
    }

    private static String firstThree(String rule, String start) {
        return Recurrence.of(rule, WallClock.parse("start", start), NEW_YORK).occurrences(Instant.EPOCH, 3).stream()
                .map(time -> WallClock.format(LocalDateTime.ofInstant(time, NEW_YORK)))
                .collect(Collectors.joining(" "));
    }
}
