package org.millrace.commands.job.suspension;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.model.preemption.Method;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.suspension.Ticket;
import org.millrace.schemas.suspension.WatchEvent;
import org.millrace.schemas.suspension.WatchRow.Watch;

/** Waits, for a bounded time, for a run to do as it was told, and tells whoever asked. */
public final class Watches {
    /** Half of what a client waits for its answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int AT_ONCE = 200;

    private Watches() {}

    /** @param method null if the run is to resume */
    static void set(JobStep jobs, JobId job, @Nullable Method method, @Nullable Ticket ticket) {
        jobs.step().emit(new WatchEvent.WatchSet(new Watch(job, jobs.now().plus(PATIENCE), method, ticket)));
    }

    static void succeed(JobStep jobs, JobId job) {
        jobs.state().watches().of(job).ifPresent(watch -> {
            Method method = watch.method();
            end(jobs, watch, method == null ? Answer.DONE : Answer.of(String.valueOf(method.letter())));
        });
    }

    static void fail(JobStep jobs, JobId job, PbsException cause) {
        jobs.state().watches().of(job).ifPresent(watch -> end(jobs, watch, Answer.refusing(cause)));
    }

    public static void runEnded(JobStep jobs, JobId job) {
        jobs.state().watches().of(job).ifPresent(watch -> {
            if (isEnding(watch)) {
                succeed(jobs, job);
            } else {
                fail(jobs, job, PbsError.BAD_STATE.exception().advising("the job's run ended meanwhile"));
            }
        });
    }

    public static void endThoseThatAreDue(JobStep jobs) {
        for (Watch watch : jobs.state().watches().dueBy(jobs.now(), AT_ONCE)) {
            if (isEnding(watch)) {
                // There is no way back, however long its processes take to go.
                succeed(jobs, watch.job());
            } else if (watch.method() == null) {
                fail(
                        jobs,
                        watch.job(),
                        PbsError.OUTCOME_UNKNOWN.exception().advising("the job's ledger has not answered"));
            } else {
                Stops.abandon(jobs, jobs.state().get(watch.job()));
            }
        }
    }

    private static boolean isEnding(Watch watch) {
        return watch.method() == Method.REQUEUE || watch.method() == Method.DELETE;
    }

    private static void end(JobStep jobs, Watch watch, Answer answer) {
        jobs.step().emit(new WatchEvent.WatchEnded(watch.job()));
        Ticket ticket = watch.ticket();
        if (ticket != null) {
            Gatherings.report(jobs, ticket, answer);
        }
    }
}
