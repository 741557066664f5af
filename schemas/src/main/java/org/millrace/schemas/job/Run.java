package org.millrace.schemas.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Release;
import org.millrace.schemas.suspension.Suspension;
import org.millrace.schemas.suspension.Suspensions;

/**
 * One start of a job or subjob, until its allocation is given back.
 *
 * @param request what it holds, if that may differ from the job's: a subjob keeps its own, and releasing nodes shrinks it
 * @param notices not yet confirmed by the agent
 * @param lastNotice the number of the latest notice, confirmed or not
 * @param clearance null unless {@code runjob} hooks judged its start
 * @param team null while only its first host has processes
 */
public record Run(
        int version,
        Stage stage,
        Allocation allocation,
        @Nullable Request request,
        List<Notice> notices,
        int lastNotice,
        @Nullable Clearance clearance,
        Suspensions suspensions,
        @Nullable Team team) {

    public enum Stage {
        /** No agent knows of it yet. */
        PROVISIONING,
        RUNNING,
        /** The agent is to stop it, and the job then waits again. */
        REQUEUING,
        /** The agent is to stop it, and the job then finishes. */
        ENDING
    }

    public Run in(Stage next) {
        return new Run(version, next, allocation, request, notices, lastNotice, clearance, suspensions, team);
    }

    public Run with(Suspensions changed) {
        return new Run(version, stage, allocation, request, notices, lastNotice, clearance, changed, team);
    }

    /** Present while it is suspended, even if it is to end. */
    public Optional<Release> release() {
        return suspensions.stopped().map(Suspension.Stopped::release);
    }

    /** What it has of its vnodes now. */
    public Allocation held() {
        return release().map(release -> release.retainedOf(allocation)).orElse(allocation);
    }

    /** A suspended run stays so, to those who look, until it has gone on or is being deleted. */
    Phase phase() {
        Suspension suspension = suspensions.current();
        if (stage != Stage.ENDING && suspension != null && suspension.stopped() != null) {
            return suspension.resumable() ? Phase.PREEMPTED : Phase.SUSPENDED;
        }
        return switch (stage) {
            case PROVISIONING -> Phase.PROVISIONING;
            case RUNNING -> Phase.RUNNING;
            case REQUEUING -> Phase.REQUEUING;
            case ENDING -> Phase.EXITING;
        };
    }

    public Run holding(Allocation kept, Request granted) {
        return new Run(version, stage, kept, granted, notices, lastNotice, clearance, suspensions, team);
    }

    public Run on(Allocation changed) {
        return new Run(version, stage, changed, request, notices, lastNotice, clearance, suspensions, team);
    }

    public Run with(Notice notice) {
        List<Notice> all = Stream.concat(notices.stream(), Stream.of(notice)).toList();
        return new Run(version, stage, allocation, request, all, notice.number(), clearance, suspensions, team);
    }

    public Run with(Team changed) {
        return new Run(version, stage, allocation, request, notices, lastNotice, clearance, suspensions, changed);
    }

    public Team teamOrFirstHost() {
        return team == null ? Team.of(allocation.firstHost()) : team;
    }

    public Run confirmed(int through) {
        List<Notice> left =
                notices.stream().filter(notice -> notice.number() > through).toList();
        return new Run(version, stage, allocation, request, left, lastNotice, clearance, suspensions, team);
    }
}
