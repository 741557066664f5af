package org.millrace.schemas.reservation;

import java.time.Duration;
import java.time.Instant;

/** One stretch of time for which a reservation holds its vnodes. The end is not part of it. */
public record Occurrence(Instant start, Instant end) {
    public long seconds() {
        return Duration.between(start, end).toSeconds();
    }

    public boolean overlaps(Occurrence other) {
        return start.isBefore(other.end) && other.start.isBefore(end);
    }

    public boolean covers(Occurrence other) {
        return !start.isAfter(other.start) && !end.isBefore(other.end);
    }
}
