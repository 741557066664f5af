package org.millrace.commands.job.run;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.millrace.commands.job.state.Takers;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.job.Backoff;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow.PendingStart;
import org.millrace.schemas.scheduler.Allocation;

/**
 * Holds proposed starts back while {@code runjob} hooks judge them. The job stays queued meanwhile, so to everything else
 * this is only a proposal that is slow to arrive: any change to the job makes it stale.
 */
public final class PendingStarts {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final int MOST_DOUBLINGS = 5;
    private static final int AT_ONCE = 500;

    private PendingStarts() {}

    static void hold(JobStep jobs, JobCommand.Start start) {
        dropStale(jobs, start.job().number());
        Origin asker = jobs.step().origin().isPresent() ? jobs.step().defer() : null;
        for (Allocation allocation : start.allocations()) {
            jobs.emit(new JobEvent.StartProposed(start.job(), start.version(), allocation, start.forced(), asker));
        }
    }

    /** Refuses a verdict that has no effect, so that its sender does nothing more on the strength of it. */
    public static void settle(JobStep jobs, JobCommand.SettleStart verdict) {
        PendingStart pending = jobs.state()
                .pending()
                .find(verdict.job().number(), verdict.partition(), verdict.allocation())
                .orElse(null);
        Optional<JobId> taker = pending == null ? Optional.empty() : Takers.of(jobs.state(), pending);
        if (pending == null || !taker.equals(Optional.of(verdict.job()))) {
            // If it is only that another subjob is next by now, the start stays, to be judged for that one.
            jobs.refuse(PbsError.BAD_STATE.exception());
        } else if (verdict.rejection() == null) {
            clear(jobs, pending, verdict.clearance());
        } else {
            reject(jobs, pending, PbsError.HOOK_ERROR.saying(verdict.rejection()));
        }
        dropStale(jobs, verdict.job().number());
    }

    /** The ledger says so only once, so a start that went ahead later would wait on a dead node. */
    static void nodeFailed(JobStep jobs, JobCommand.NodeFailed failure) {
        jobs.state()
                .pending()
                .find(failure.job(), failure.partition(), failure.allocation())
                .ifPresent(pending -> {
                    PbsException down = PbsError.RESOURCE_UNAVAILABLE.saying("node " + failure.vnode() + " is down");
                    if (Takers.of(jobs.state(), pending).isPresent()) {
                        reject(jobs, pending, down);
                    } else {
                        giveBack(jobs, pending, down);
                    }
                });
    }

    public static void endBackoffsThatAreDue(JobStep jobs) {
        for (long number : jobs.state().backoffs().until(jobs.now(), AT_ONCE)) {
            jobs.emit(new JobEvent.BackoffEnded(
                    jobs.state().find(number).orElseThrow().id()));
        }
    }

    private static void clear(JobStep jobs, PendingStart pending, Clearance clearance) {
        close(jobs, pending);
        if (pending.asker() == null) {
            Starts.start(jobs, pending.start(clearance));
        } else {
            // A step of its own, whose request is the qrun.
            jobs.step().handOver(pending.asker(), Address.job(pending.job().number()), pending.start(clearance));
        }
    }

    private static void reject(JobStep jobs, PendingStart pending, PbsException cause) {
        giveBack(jobs, pending, cause);
        Job whole = jobs.state().get(pending.job().parent());
        int earlier = whole.waits().rejections();
        Instant until = jobs.now().plus(FIRST_PAUSE.multipliedBy(1L << Math.min(earlier, MOST_DOUBLINGS)));
        jobs.emit(new JobEvent.StartRejected(
                whole.id(), "Not Running: PBS Error: " + cause.getMessage(), new Backoff(earlier + 1, until)));
    }

    private static void dropStale(JobStep jobs, long job) {
        for (int dropped = 0; dropped < AT_ONCE; dropped++) {
            Optional<PendingStart> stale = jobs.state()
                    .pending()
                    .first(job)
                    .filter(pending -> Takers.of(jobs.state(), pending).isEmpty());
            if (stale.isEmpty()) {
                return;
            }
            giveBack(jobs, stale.get(), PbsError.BAD_STATE.exception().advising("the job changed while its hooks ran"));
        }
    }

    private static void giveBack(JobStep jobs, PendingStart pending, PbsException cause) {
        close(jobs, pending);
        jobs.free(pending.allocation());
        if (pending.asker() != null) {
            jobs.step().answer(pending.asker(), Answer.refusing(cause));
        }
    }

    private static void close(JobStep jobs, PendingStart pending) {
        Allocation allocation = pending.allocation();
        jobs.emit(new JobEvent.ProposalClosed(pending.job(), allocation.partition(), allocation.id()));
    }
}
