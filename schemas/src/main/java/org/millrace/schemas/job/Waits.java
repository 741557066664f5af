package org.millrace.schemas.job;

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
 */
public record Waits(
        boolean forTime,
        int awaited,
        int expected,
        boolean linked,
        @Nullable Long runOneGroup,
        boolean standingBy) {

    public static final Waits NONE = new Waits(false, 0, 0, false, null, false);

    public boolean forOtherJobs() {
        return awaited > 0 || expected > 0 || standingBy;
    }

    public Waits withTime(boolean pending) {
        return new Waits(pending, awaited, expected, linked, runOneGroup, standingBy);
    }

    public Waits withLinks(int nowAwaited, int nowExpected) {
        return new Waits(forTime, nowAwaited, nowExpected, true, runOneGroup, standingBy);
    }

    public Waits inGroup(long group) {
        return new Waits(forTime, awaited, expected, linked, group, standingBy);
    }

    public Waits withStandby(boolean standby) {
        return new Waits(forTime, awaited, expected, linked, runOneGroup, standby);
    }
}
