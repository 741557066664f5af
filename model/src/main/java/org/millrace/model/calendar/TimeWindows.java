package org.millrace.model.calendar;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;

/**
 * When a configuration's time windows are open. A window that does not exist never is. It remembers the rules that it
 * has read, so keep it as long as the configuration, and on one thread.
 */
public final class TimeWindows {
    /** Most windows change within it. */
    private static final Duration NEAR = Duration.ofDays(8);

    /**
     * A forecast costs as much as the window has occurrences in it, so a change is sought close by first. A leap day
     * comes within the last.
     */
    private static final List<Duration> HORIZONS =
            List.of(Duration.ofSeconds(4), Duration.ofMinutes(4), Duration.ofHours(4), NEAR, Duration.ofDays(9 * 366));

    private final Config config;
    private final Map<String, Recurrence> recurrences = new HashMap<>();

    private TimeWindows(Config config) {
        this.config = config;
    }

    public static TimeWindows of(Config config) {
        return new TimeWindows(config);
    }

    /** Refuses a window whose start, rule or time zone is bad, with the position of the fault. */
    public static Recurrence recurrenceOf(ConfigObject window) {
        LocalDateTime start = WallClock.parse("start", window.text("start").orElseThrow());
        ZoneId zone = WallClock.zoneNamed(window.text("timezone").orElse("UTC"));
        return window.text("rrule")
                .map(rule -> Recurrence.of(rule, start, zone))
                .orElseGet(() -> Recurrence.once(start, zone));
    }

    public boolean isOpen(String window, Instant time) {
        return !forecast(window, time, Duration.ofMillis(1)).spans().isEmpty();
    }

    /** A later time until which the window stays as it is: when it opens or closes, or else when to ask again. */
    public Instant nextChange(String window, Instant time) {
        Forecast forecast = forecast(window, time, NEAR);
        return forecast.spans().stream()
                .findFirst()
                .map(span -> span.contains(time) ? span.to() : span.from())
                .orElse(forecast.until());
    }

    /** The first moment, from this one on, at which it is open. Empty if none is in sight. */
    public Optional<Instant> nextOpening(String window, Instant time) {
        return firstInSight(
                window, time, forecast -> forecast.spans().stream().findFirst().map(Span::from));
    }

    /** The first moment, from this one on, at which it is closed. Empty if none is in sight. */
    public Optional<Instant> nextClosing(String window, Instant time) {
        return firstInSight(
                window,
                time,
                forecast -> Optional.of(forecast.spans().stream()
                                .findFirst()
                                .filter(span -> span.contains(time))
                                .map(Span::to)
                                .orElse(time))
                        .filter(closing -> closing.isBefore(forecast.until())));
    }

    public Forecast forecast(String window, Instant from, Duration horizon) {
        return forecast(window, new Span(from, from.plus(horizon)), new HashMap<>());
    }

    private Optional<Instant> firstInSight(String window, Instant time, Function<Forecast, Optional<Instant>> find) {
        for (Duration horizon : HORIZONS) {
            Optional<Instant> found = find.apply(forecast(window, time, horizon));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Each window is worked out once, however many others name it. */
    private Forecast forecast(String name, Span horizon, Map<String, Forecast> done) {
        Forecast never = new Forecast(List.of(), horizon.to());
        Forecast known = done.putIfAbsent(name, never);
        ConfigObject window = config.find(ObjectKind.TIME_WINDOW, name).orElse(null);
        if (known != null || window == null) {
            return Objects.requireNonNullElse(known, never);
        }
        Forecast open = recurrences
                .computeIfAbsent(name, unread -> recurrenceOf(window))
                .lasting(window.number("duration").orElseThrow(), horizon.from(), horizon.to());
        for (String included : window.list("include")) {
            open = open.with(forecast(included, horizon, done));
        }
        for (String excluded : window.list("exclude")) {
            open = open.without(forecast(excluded, horizon, done));
        }
        done.put(name, open);
        return open;
    }
}
