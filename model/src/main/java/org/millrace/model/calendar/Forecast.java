package org.millrace.model.calendar;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * When a window is open, as far as has been worked out.
 *
 * @param spans in order, apart from each other, and cut off at both ends of the forecast
 * @param until nothing is known from here on. It is the end of the horizon, unless the window has too many occurrences
 */
public record Forecast(List<Span> spans, Instant until) {
    /** Bounds the work for a window that opens every second. */
    static final int MOST_SPANS = 1000;

    /** From spans in any order, which may overlap, be empty, or reach past the end. */
    static Forecast of(List<Span> unordered, Instant until) {
        List<Span> merged = new ArrayList<>();
        for (Span span :
                unordered.stream().sorted(Comparator.comparing(Span::from)).toList()) {
            Instant end = earlier(span.to(), until);
            if (!span.from().isBefore(end)) {
                continue;
            }
            int last = merged.size() - 1;
            if (last >= 0 && !span.from().isAfter(merged.get(last).to())) {
                Span before = merged.get(last);
                merged.set(last, new Span(before.from(), later(before.to(), end)));
            } else if (merged.size() == MOST_SPANS) {
                return new Forecast(List.copyOf(merged), span.from());
            } else {
                merged.add(new Span(span.from(), end));
            }
        }
        return new Forecast(List.copyOf(merged), until);
    }

    /** Open while either is. */
    Forecast with(Forecast other) {
        return of(Stream.concat(spans.stream(), other.spans.stream()).toList(), earlier(until, other.until));
    }

    /** Open while this is and the other is not. */
    Forecast without(Forecast other) {
        List<Span> left = new ArrayList<>();
        Deque<Span> cuts = new ArrayDeque<>(other.spans);
        for (Span span : spans) {
            Instant start = span.from();
            while (!cuts.isEmpty() && cuts.getFirst().from().isBefore(span.to())) {
                Span cut = cuts.getFirst();
                left.add(new Span(start, cut.from()));
                start = later(start, cut.to());
                if (cut.to().isAfter(span.to())) {
                    break;
                }
                cuts.removeFirst();
            }
            left.add(new Span(start, span.to()));
        }
        return of(left, earlier(until, other.until));
    }

    static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
