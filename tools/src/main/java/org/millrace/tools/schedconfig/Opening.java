package org.millrace.tools.schedconfig;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.calendar.WallClock;
import org.millrace.model.resource.Durations;

/** The times of one window. */
record Opening(LocalDateTime start, Duration length, Optional<String> rule) {
    static final Opening NEVER = new Opening(LocalDate.EPOCH.atStartOfDay(), Duration.ZERO, Optional.empty());

    static Opening wholeDays(String rule) {
        return new Opening(LocalDate.EPOCH.atStartOfDay(), Duration.ofDays(1), Optional.of(rule));
    }

    Map<String, String> attributes() {
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("start", WallClock.format(start));
        attributes.put("duration", Durations.format(length.toSeconds()));
        rule.ifPresent(text -> attributes.put("rrule", text));
        return attributes;
    }
}
