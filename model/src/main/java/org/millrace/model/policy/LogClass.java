package org.millrace.model.policy;

import java.util.HexFormat;
import org.millrace.model.config.Config;

/** PBS's classes of log lines, which are the bits of a sched's {@code log_events}. */
public enum LogClass {
    /** Placements, and changed reasons for waiting. */
    SCHED(0x40),
    /** Each attempt to start one of a job's alternatives, and what each suspension releases. */
    DEBUG2(0x100);

    private final int bit;

    LogClass(int bit) {
        this.bit = bit;
    }

    /** As a log line shows it. */
    public String code() {
        return HexFormat.of().toHexDigits((short) bit);
    }

    public boolean isWanted(Config config, String partition) {
        return Scheds.serving(config, partition)
                .filter(sched -> sched.text("sched_log").isPresent())
                .flatMap(sched -> sched.number("log_events"))
                .filter(mask -> (mask & bit) != 0)
                .isPresent();
    }
}
