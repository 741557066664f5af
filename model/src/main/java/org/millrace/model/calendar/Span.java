package org.millrace.model.calendar;

import java.time.Duration;
import java.time.Instant;

/** A stretch of time, without its end. */
public record Span(Instant from, Instant to) {
    /** Later than anything on a calendar. */
    public static final Instant END_OF_TIME = Instant.parse("+999999-01-01T00:00:00Z");

    public static Span lasting(Instant from, Duration length) {
        return new Span(from, from.plus(length));
    }

    public boolean contains(Instant time) {
        return !time.isBefore(from) && time.isBefore(to);
    }

    public boolean overlaps(Span other) {
        return from.isBefore(other.to) && other.from.isBefore(to);
    }
}
