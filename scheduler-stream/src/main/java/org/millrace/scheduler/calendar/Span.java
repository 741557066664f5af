package org.millrace.scheduler.calendar;

import java.time.Duration;
import java.time.Instant;

/** A stretch of time, without its end. */
public record Span(Instant from, Instant to) {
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
