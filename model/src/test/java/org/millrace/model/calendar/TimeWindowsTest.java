package org.millrace.model.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Written;

class TimeWindowsTest {
    private static final Instant MONDAY = Instant.parse("2030-01-07T00:00:00Z");

    @Test
    void aWindowIsOpenFromItsStartUntilJustBeforeItsEnd() {
        TimeWindows windows = windows("w start=20300107T090000 duration=01:00:00");
        Instant opening = MONDAY.plus(Duration.ofHours(9));
        Instant closing = MONDAY.plus(Duration.ofHours(10));

        assertThat(Stream.of(opening.minusMillis(1), opening, closing.minusMillis(1), closing))
                .map(time -> windows.isOpen("w", time))
                .containsExactly(false, true, true, false);
        assertThat(windows.nextChange("w", MONDAY)).isEqualTo(opening);
        assertThat(windows.nextChange("w", opening)).isEqualTo(closing);
        assertThat(windows.nextOpening("w", MONDAY.minus(Duration.ofDays(400)))).contains(opening);
        assertThat(windows.nextClosing("w", opening)).contains(closing);
        assertThat(windows.nextOpening("w", closing)).isEmpty();
    }

    @Test
    void includedWindowsAddToItAndExcludedOnesWin() {
        TimeWindows windows = windows(
                "w start=19700101T180000 duration=14:00:00 rrule=FREQ=DAILY include=weekend exclude=repairs",
                "weekend rrule=FREQ=WEEKLY;BYDAY=SA,SU",
                "repairs start=20300112T120000 duration=02:00:00");

        assertThat(spans(windows, "2030-01-11T12:00:00Z", 3))
                .containsExactly(
                        "2030-01-11T18:00:00Z 2030-01-12T12:00:00Z", "2030-01-12T14:00:00Z 2030-01-14T08:00:00Z");
    }

    @Test
    void aNightEndsAtTheSameHourWhenTheClocksChange() {
        TimeWindows windows =
                windows("w start=19700101T180000 duration=14:00:00 rrule=FREQ=DAILY timezone=Europe/Paris");

        assertThat(spans(windows, "2030-03-30T12:00:00Z", 1))
                .containsExactly("2030-03-30T17:00:00Z 2030-03-31T06:00:00Z");
        assertThat(spans(windows, "2030-10-26T12:00:00Z", 1))
                .containsExactly("2030-10-26T16:00:00Z 2030-10-27T07:00:00Z");
    }

    @Test
    void wholeDaysLeaveNoGapOnTheLongestDay() {
        TimeWindows windows = windows("w rrule=FREQ=DAILY timezone=Europe/Paris");

        assertThat(spans(windows, "2030-10-26T00:00:00Z", 3))
                .containsExactly("2030-10-26T00:00:00Z 2030-10-29T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
                "FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30;COUNT=5",
                "FREQ=SECONDLY;INTERVAL=2;BYSECOND=1",
                "FREQ=MONTHLY;BYDAY=MO;BYSETPOS=6"
            })
    void aRuleThatNeverOccursIsNeverOpen(String rule) {
        TimeWindows windows = windows("w duration=999999:00:00 rrule=" + rule);

        assertThat(windows.isOpen("w", MONDAY)).isFalse();
        assertThat(windows.nextOpening("w", MONDAY)).isEmpty();
        assertThat(windows.nextChange("w", MONDAY)).isAfter(MONDAY.plus(Duration.ofDays(1)));
    }

    @Test
    void aRuleInSecondsSince1970IsAnsweredFromWhereItIsAsked() {
        TimeWindows windows = windows(
                "always duration=1 rrule=FREQ=SECONDLY",
                "blinking duration=1 rrule=FREQ=SECONDLY;INTERVAL=2",
                "counted duration=1 rrule=FREQ=SECONDLY;COUNT=999999999");

        assertThat(windows.isOpen("always", MONDAY)).isTrue();
        assertThat(windows.nextClosing("always", MONDAY)).isEmpty();
        assertThat(windows.nextChange("always", MONDAY)).isAfter(MONDAY.plusSeconds(600));
        assertThat(windows.nextClosing("blinking", MONDAY)).contains(MONDAY.plusSeconds(1));
        assertThat(windows.forecast("blinking", MONDAY, Duration.ofDays(365)).spans())
                .hasSizeLessThanOrEqualTo(Forecast.MOST_SPANS);
        assertThat(windows.nextClosing("counted", Instant.ofEpochSecond(999_999_990)))
                .contains(Instant.ofEpochSecond(999_999_999));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 3, 4, 5, 240, 14_400, 691_200, 691_201})
    void aChangeIsFoundHoweverFarAheadItIs(long seconds) {
        TimeWindows windows = windows("w start=20300107T000000 duration=" + seconds);

        assertThat(windows.nextOpening("w", MONDAY.minusSeconds(seconds))).contains(MONDAY);
        assertThat(windows.nextClosing("w", MONDAY)).contains(MONDAY.plusSeconds(seconds));
    }

    /** Around the night on which an hour is repeated. */
    @Property(seed = "11", tries = 100)
    void aWindowStaysAsItIsUntilItsNextChange(
            @ForAll @IntRange(max = 20_000) int offset,
            @ForAll @IntRange(min = 1, max = 90) int interval,
            @ForAll @IntRange(min = 1, max = 4000) int length) {
        TimeWindows windows = windows(
                "w timezone=Europe/Paris exclude=x duration=" + length + " rrule=FREQ=MINUTELY;INTERVAL=" + interval,
                "x duration=600 rrule=FREQ=HOURLY");
        Instant now = Instant.parse("2030-10-26T23:00:00Z").plusSeconds(offset);
        Instant change = windows.nextChange("w", now);

        assertThat(change).isAfter(now);
        assertThat(windows.isOpen("w", change.minusMillis(1))).isEqualTo(windows.isOpen("w", now));
        assertThat(windows.isOpen("w", now.plus(Duration.between(now, change).dividedBy(2))))
                .isEqualTo(windows.isOpen("w", now));
    }

    private static List<String> spans(TimeWindows windows, String from, int days) {
        return windows.forecast("w", Instant.parse(from), Duration.ofDays(days)).spans().stream()
                .map(span -> span.from() + " " + span.to())
                .toList();
    }

    private static TimeWindows windows(String... lines) {
        return TimeWindows.of(new Config(Arrays.stream(lines)
                .map(line -> Written.object(ObjectKind.TIME_WINDOW, line))
                .toList()));
    }
}
