package org.millrace.schemas.job;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.scheduler.Allocation;

/**
 * One start of a job or subjob, until its allocation is given back.
 *
 * @param request what it holds, if that may differ from the job's: a subjob keeps its own, and releasing nodes shrinks it
 * @param notices not yet confirmed by the agent
 * @param lastNotice the number of the latest notice, confirmed or not
 * @param clearance null unless {@code runjob} hooks judged its start
 */
public record Run(
        int version,
        Stage stage,
        Allocation allocation,
        @Nullable Request request,
        List<Notice> notices,
        int lastNotice,
        @Nullable Clearance clearance) {

    public enum Stage {
        RUNNING,
        /** The agent is to stop it, and the job then waits again. */
        REQUEUING,
        /** The agent is to stop it, and the job then finishes. */
        ENDING
    }

    public Run in(Stage next) {
        return new Run(version, next, allocation, request, notices, lastNotice, clearance);
    }

    public Run holding(Allocation kept, Request granted) {
        return new Run(version, stage, kept, granted, notices, lastNotice, clearance);
    }

    public Run with(Notice notice) {
        List<Notice> all = Stream.concat(notices.stream(), Stream.of(notice)).toList();
        return new Run(version, stage, allocation, request, all, notice.number(), clearance);
    }

    public Run confirmed(int through) {
        List<Notice> left =
                notices.stream().filter(notice -> notice.number() > through).toList();
        return new Run(version, stage, allocation, request, left, lastNotice, clearance);
    }
}
