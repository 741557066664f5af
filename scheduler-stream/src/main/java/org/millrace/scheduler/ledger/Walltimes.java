package org.millrace.scheduler.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;

/** How long jobs are taken to run, given their numeric resources. */
public final class Walltimes {
    /** For a job without a walltime. Keeping it finite lets such jobs be waited for in turn. */
    public static final Duration ENDLESS = Duration.ofDays(36_500);

    private Walltimes() {}

    /** How long a job needs its vnodes to be free. An endless one outlasts all that are running already. */
    public static Duration needed(Map<String, Long> amounts) {
        Duration held = held(amounts);
        return held.equals(ENDLESS) ? held.plusDays(1) : held;
    }

    public static Instant endOf(LedgerEntry entry) {
        return entry.since().plus(held(entry.holding().amounts()));
    }

    /** How long it holds them once started: at least a second, and at most {@link #ENDLESS}. */
    public static Duration held(Map<String, Long> amounts) {
        Long seconds = amounts.get("walltime");
        return seconds == null || seconds >= ENDLESS.toSeconds() ? ENDLESS : Duration.ofSeconds(Math.max(1, seconds));
    }
}
