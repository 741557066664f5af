package org.millrace.scheduler.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.suspension.Pause;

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

    /** A suspended job is endless unless its resumption is in sight. */
    public static Instant endOf(LedgerEntry entry) {
        Pause pause = entry.holding().pause();
        if (pause == null) {
            return startOf(entry).plus(held(entry.holding().amounts()));
        }
        Instant goesOn = pause.hasReleased() ? pause.expectedEnd() : pause.since();
        return goesOn == null ? pause.since().plus(ENDLESS) : goesOn.plus(left(entry, pause.since()));
    }

    /** For how long it has run by a time that is not before its latest suspension or resumption. */
    public static Duration ran(LedgerEntry entry, Instant time) {
        Pause pause = entry.holding().pause();
        if (entry.holding().allocation().needsProvisioning() || time.isBefore(startOf(entry))) {
            return Duration.ZERO;
        }
        return Duration.between(startOf(entry), time).minusMillis(pause == null ? 0 : pause.millisBy(time));
    }

    /** Walltime begins once the vnodes have been provisioned. */
    private static Instant startOf(LedgerEntry entry) {
        return entry.since().plus(entry.holding().allocation().delay());
    }

    /** What it has left of its walltime then: at least a second. */
    public static Duration left(LedgerEntry entry, Instant time) {
        Duration whole = held(entry.holding().amounts());
        return whole.equals(ENDLESS)
                ? whole
                : Collections.max(List.of(whole.minus(ran(entry, time)), Duration.ofSeconds(1)));
    }

    /** False for a time that comes only after a job without a walltime has ended. */
    public static boolean isInSight(Instant time, Instant now) {
        return time.isBefore(now.plus(ENDLESS.dividedBy(2)));
    }

    /** How long it holds them once started: at least a second, and at most {@link #ENDLESS}. */
    public static Duration held(Map<String, Long> amounts) {
        Long seconds = amounts.get("walltime");
        return seconds == null || seconds >= ENDLESS.toSeconds() ? ENDLESS : Duration.ofSeconds(Math.max(1, seconds));
    }
}
