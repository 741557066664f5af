package org.millrace.model.calendar;

import java.time.Instant;

/** A stretch of time, whose end is not part of it. */
public record Span(Instant start, Instant end) {
    public boolean contains(Instant time) {
        return !time.isBefore(start) && time.isBefore(end);
    }
}
