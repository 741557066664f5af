package org.millrace.schemas.job;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a job waits for, apart from holds and resources.
 *
 * @param forTime its {@code Execution_Time} has not come
 * @param awaited how many of its {@code after} dependencies are unmet
 * @param expected how many {@code before} dependencies other jobs have yet to declare on it
 * @param linked it has had a dependency, on either side
 * @param runOneGroup the number of its {@code runone} group
 * @param standingBy another member of that group has the turn
 * @param backoff null unless its last proposed start was rejected
 */
public record Waits(
        boolean forTime,
        int awaited,
        int expected,
        boolean linked,
        @Nullable Long runOneGroup,
        boolean standingBy,
        @Nullable Backoff backoff) {

    public static final Waits NONE = new Waits(false, 0, 0, false, null, false, null);

    public boolean forOtherJobs() {
        return awaited > 0 || expected > 0 || standingBy;
    }

    public Waits withTime(boolean pending) {
        return new Waits(pending, awaited, expected, linked, runOneGroup, standingBy, backoff);
    }

    public Waits withLinks(int nowAwaited, int nowExpected) {
        return new Waits(forTime, nowAwaited, nowExpected, true, runOneGroup, standingBy, backoff);
    }

    public Waits inGroup(long group) {
        return new Waits(forTime, awaited, expected, linked, group, standingBy, backoff);
    }

    public Waits withStandby(boolean standby) {
        return new Waits(forTime, awaited, expected, linked, runOneGroup, standby, backoff);
    }

    public Waits with(@Nullable Backoff changed) {
        return new Waits(forTime, awaited, expected, linked, runOneGroup, standingBy, changed);
    }

    public int rejections() {
        return backoff == null ? 0 : backoff.rejections();
    }

    /** When it may be proposed again, if a rejection keeps it back now. */
    public Optional<Instant> backoffEnd() {
        return Optional.ofNullable(backoff).map(Backoff::until);
    }
}
