package org.millrace.tools.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.job.JobId;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.reservation.BookingEvent;
import org.millrace.server.events.LoggedEvent;

class EventTextTest {
    private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "90s, 2030-01-31T11:58:30Z",
        "2d, 2030-01-29T12:00:00Z",
        "2030-01-31, 2030-01-30T23:00:00Z",
        "2030-01-31 08:00:01.500, 2030-01-31T07:00:01.500Z",
        "2030-01-31T08:00Z, 2030-01-31T08:00:00Z"
    })
    void timesAreReadAsPeopleWriteThem(String text, Instant meant) {
        assertThat(Moments.parse(text, NOON, ZoneId.of("+01:00"))).isEqualTo(meant);
    }

    @Test
    void aLineNamesItsPartitionAndItsReservation() {
        BookingEvent cancelled = new BookingEvent.BookingCancelled(new ReservationId(ReservationId.Sort.ADVANCE, 22));

        assertThat(EventLine.of(
                        new LoggedEvent(ShardId.scheduler("gpu"), 5, new EventRecord(3, NOON, null, cancelled))))
                .containsSubsequence("scheduler.gpu", "BookingCancelled", "id=R22");
    }

    @Test
    void aUsersTextStaysOnItsLine() {
        JobEvent.Held held = new JobEvent.Held(JobId.ofArray(7).subjob(2), "u", "two\nlines \u001b[2J");

        assertThat(EventLine.of(new LoggedEvent(ShardId.jobs(0), 5, new EventRecord(3, NOON, "ada@host", held))))
                .containsSubsequence("jobs", "Held")
                .endsWith("job=7[2] types=u reason=\"two\\nlines \\u001B[2J\"  by ada@host");
    }
}
