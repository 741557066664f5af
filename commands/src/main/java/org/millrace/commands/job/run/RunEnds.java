package org.millrace.commands.job.run;

import java.util.Optional;
import org.millrace.commands.job.ending.Endings;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.step.JobStep;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;

/** Decides what becomes of a job when its run is over. A report about any other than the current run changes nothing. */
public final class RunEnds {
    private static final int MOST_FAILED_STARTS = 5;
    private static final int LONGEST_NOTE = 2000;

    // Exit statuses, as PBS has them.
    private static final int TERMINATED = 271;
    private static final int NOT_STARTED = -3;
    private static final int LOST_BY_AGENT = -4;
    private static final int RERUN = -11;
    private static final int NODE_FAILED = -20;

    private RunEnds() {}

    public static void ended(JobStep jobs, JobCommand.EndRun command) {
        RunEnd end = asStored(command);
        Teams.withProcessesOn(jobs, command.host(), end.run()).ifPresent(job -> {
            if (job.run().orElseThrow().team() == null) {
                conclude(jobs, job, end);
            } else {
                Teams.hostEnded(jobs, job, command.host(), end);
            }
        });
    }

    private static RunEnd asStored(JobCommand.EndRun command) {
        RunEnd end = command.end();
        String note = end.note().substring(0, Math.min(end.note().length(), LONGEST_NOTE));
        if (end.outcome() != RunEnd.Outcome.LOST) {
            return end.noting(note);
        }
        String cause = note.isEmpty() ? "its run on " + command.host() + " was lost" : note;
        return new RunEnd(end.run(), end.outcome(), LOST_BY_AGENT, end.endedAt(), end.usage(), end.stagedOut(), cause);
    }

    /** No host has a process of the run. */
    static void conclude(JobStep jobs, Job job, RunEnd end) {
        switch (end.outcome()) {
            case EXITED -> exited(jobs, job, end, end.note());
            case NOT_STARTED -> notStarted(jobs, job, end.note());
            case LOST -> lost(jobs, job, end.exitStatus(), end.usage(), end.note());
        }
    }

    public static void nodeFailed(JobStep jobs, JobCommand.NodeFailed failure) {
        PendingStarts.nodeFailed(jobs, failure);
        holderOf(jobs, failure.job(), failure.partition(), failure.allocation()).ifPresent(job -> {
            Run run = job.run().orElseThrow();
            RunId id = new RunId(job.id(), run.version());
            String cause = "node " + failure.vnode() + " is down";
            RunEnd end = new RunEnd(id, RunEnd.Outcome.LOST, NODE_FAILED, jobs.now(), Usage.NONE, true, cause);
            hostHit(run.allocation(), failure).ifPresent(host -> {
                if (run.team() == null) {
                    conclude(jobs, job, end);
                } else {
                    Teams.hostFailed(jobs, job, host, end);
                }
            });
        });
    }

    /** The job with this number, or its subjob, whose run has this allocation. */
    public static Optional<Job> holderOf(JobStep jobs, long number, String partition, long allocation) {
        JobState state = jobs.state();
        return state.find(number)
                .flatMap(job -> job.id().array()
                        ? state.subjobs().holding(number, partition, allocation).map(state::get)
                        : Optional.of(job))
                .filter(job -> job.run()
                        .map(Run::allocation)
                        .filter(held ->
                                held.id() == allocation && held.partition().equals(partition))
                        .isPresent());
    }

    /** The job that has this run now, if this is the run's first host. */
    public static Optional<Job> running(JobStep jobs, String host, RunId id) {
        return jobs.state()
                .find(id.job())
                .filter(job -> job.run()
                        .filter(run -> run.version() == id.version()
                                && run.allocation().firstHost().equals(host))
                        .isPresent());
    }

    static void requeueOnRequest(JobStep jobs, Job job, Usage usage) {
        requeue(jobs, job, RERUN, usage, 0, "");
    }

    /** The run may have released the vnode since the ledger spoke. */
    private static Optional<String> hostHit(Allocation allocation, JobCommand.NodeFailed failure) {
        return allocation.slots().stream()
                .filter(slot -> slot.vnode().equals(failure.vnode()))
                .map(Allocation.Slot::host)
                .findFirst();
    }

    private static void exited(JobStep jobs, Job job, RunEnd end, String note) {
        if (job.isAt(Run.Stage.REQUEUING)) {
            requeueOnRequest(jobs, job, end.usage());
            return;
        }
        JobEnd.Cause cause = job.phase() == Phase.EXITING ? JobEnd.Cause.DELETED : JobEnd.Cause.EXITED;
        Endings.finish(
                jobs, job, new JobEnd(cause, end.exitStatus(), end.endedAt(), end.usage(), end.stagedOut(), note));
    }

    /** The script did not run, so even a job that is not rerunnable may be tried again. */
    private static void notStarted(JobStep jobs, Job job, String cause) {
        if (job.phase() == Phase.EXITING) {
            Endings.finish(jobs, job, JobEnd.unreported(JobEnd.Cause.DELETED, TERMINATED, jobs.now(), ""));
            return;
        }
        if (job.isAt(Run.Stage.REQUEUING)) {
            requeueOnRequest(jobs, job, Usage.NONE);
            return;
        }
        int failures = job.progress().failedStarts() + 1;
        String why = cause.isEmpty() ? "" : ": " + cause;
        requeue(jobs, job, NOT_STARTED, Usage.NONE, failures % MOST_FAILED_STARTS, "Job could not start" + why);
        if (failures >= MOST_FAILED_STARTS) {
            String reason = job.id().isSubjob()
                    ? "Job Array Held, too many failed attempts to run subjob " + jobs.name(job.id())
                    : "job held, too many failed attempts to run";
            Endings.holdUnstartable(jobs, job, reason + why);
        }
    }

    private static void lost(JobStep jobs, Job job, int status, Usage usage, String cause) {
        if (job.phase() == Phase.PROVISIONING) {
            ProvisioningRuns.stop(jobs, job, "Job requeued: " + cause);
        } else if (job.phase() == Phase.EXITING) {
            Endings.finish(jobs, job, new JobEnd(JobEnd.Cause.DELETED, status, jobs.now(), usage, null, cause));
        } else if (job.isRerunnable()) {
            requeue(jobs, job, status, usage, 0, "Job requeued: " + cause);
        } else {
            String note = cause + ", and the job is not rerunnable";
            Endings.finish(jobs, job, new JobEnd(JobEnd.Cause.LOST, status, jobs.now(), usage, null, note));
        }
    }

    private static void requeue(JobStep jobs, Job job, int status, Usage usage, int failedStarts, String note) {
        int version = job.run().orElseThrow().version();
        Endings.requeue(jobs, job, new JobEvent.Requeued(job.id(), version, status, usage, failedStarts, note));
    }
}
