package org.millrace.projections.series;

import java.time.Duration;
import java.util.stream.Stream;

/** The lengths of step in which load is kept. Each keeps the same number, so longer steps reach further back. */
public enum Resolution {
    FIVE_SECONDS(Duration.ofSeconds(5)),
    MINUTE(Duration.ofMinutes(1)),
    TEN_MINUTES(Duration.ofMinutes(10)),
    HOUR(Duration.ofHours(1)),
    DAY(Duration.ofDays(1));

    public static final int STEPS_KEPT = 1500;

    private final long millis;

    Resolution(Duration step) {
        millis = step.toMillis();
    }

    public long millis() {
        return millis;
    }

    /** The finest that reaches so far back, or else the coarsest. */
    static Resolution covering(Duration span) {
        return Stream.of(values())
                .filter(resolution -> span.compareTo(Duration.ofMillis(resolution.millis * (STEPS_KEPT - 1))) < 0)
                .findFirst()
                .orElse(DAY);
    }
}
