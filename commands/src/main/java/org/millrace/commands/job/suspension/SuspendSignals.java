package org.millrace.commands.job.suspension;

import java.util.List;
import java.util.Optional;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Sweeps;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.SuspendSignal;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Ticket;
import org.millrace.schemas.suspension.WatchRow;

/** {@code qsig -s suspend}, {@code resume}, {@code admin-suspend} and {@code admin-resume}. */
public final class SuspendSignals {
    private SuspendSignals() {}

    public static void send(JobStep jobs, JobRef ref, SuspendSignal signal) {
        Job job = Access.jobOrArray(jobs, ref);
        jobs.step().require(Role.OPERATOR);
        IndexSet indices = Access.indices(ref);
        if (job.id().array() && (indices == null || indices.size() > 1)) {
            Ticket ticket = Gatherings.open(jobs, ref.number(), WatchRow.Kind.SUBJOBS, 1);
            sweep(
                    jobs,
                    new SuspensionCommand.ContinueSuspension(Sweeps.begin(jobs, job, indices), signal, ticket, false));
            return;
        }
        Job single = Access.single(jobs, ref);
        objection(jobs, single, signal).ifPresent(refusal -> {
            throw refusal;
        });
        act(jobs, single, signal, Gatherings.open(jobs, ref.number(), WatchRow.Kind.ONE, 1));
    }

    /** The sweep is itself a part of the request, so that the answer waits for the last subjob. */
    static void sweep(JobStep jobs, SuspensionCommand.ContinueSuspension command) {
        Sweeps.Batch batch = Sweeps.next(jobs, command.sweep());
        List<Job> suited = batch.subjobs().stream()
                .filter(subjob -> objection(jobs, subjob, command.signal()).isEmpty())
                .filter(subjob -> Sweeps.hadStarted(subjob, command.sweep()))
                .toList();
        Gatherings.expect(jobs, command.ticket(), suited.size());
        suited.forEach(subjob -> act(jobs, subjob, command.signal(), command.ticket()));
        boolean anyReached = command.anyReached() || !suited.isEmpty();
        if (batch.rest().isPresent()) {
            jobs.step()
                    .sendToSelf(new SuspensionCommand.ContinueSuspension(
                            batch.rest().orElseThrow(), command.signal(), command.ticket(), anyReached));
        } else if (anyReached) {
            Gatherings.report(jobs, command.ticket(), Answer.DONE);
        } else {
            Gatherings.refuse(jobs, command.ticket(), PbsError.BAD_STATE.exception());
        }
    }

    private static Optional<PbsException> objection(JobStep jobs, Job job, SuspendSignal signal) {
        if (signal == SuspendSignal.SUSPEND || signal == SuspendSignal.ADMIN_SUSPEND) {
            return Stops.isUndisturbed(job) ? Optional.empty() : Optional.of(PbsError.BAD_STATE.exception());
        }
        if (!job.isAt(Run.Stage.RUNNING) || Stops.suspensions(job).stopped().isEmpty()) {
            return Optional.of(PbsError.BAD_STATE.exception());
        }
        boolean inMaintenance = Stops.suspensions(job).isStoppedFor(Cause.MAINTENANCE);
        if (inMaintenance != (signal == SuspendSignal.ADMIN_RESUME)) {
            return Optional.of(PbsError.WRONG_RESUME
                    .exception()
                    .advising("use -s " + (inMaintenance ? "admin-resume" : "resume")));
        }
        return jobs.state()
                .watches()
                .of(job.id())
                .map(watch -> PbsError.BAD_STATE.exception().advising("the job is being resumed"));
    }

    private static void act(JobStep jobs, Job job, SuspendSignal signal, Ticket ticket) {
        switch (signal) {
            case SUSPEND -> Stops.request(jobs, job, Cause.SIGNAL, ticket);
            case ADMIN_SUSPEND -> Stops.request(jobs, job, Cause.MAINTENANCE, ticket);
            case RESUME -> {
                if (job.phase() == Phase.SUSPENDED) {
                    jobs.emit(new JobEvent.ResumeRequested(job.id()));
                    Stops.tellLedger(jobs, job, PauseCommand.AllowResume::new);
                }
                Gatherings.report(jobs, ticket, Answer.DONE);
            }
            case ADMIN_RESUME -> {
                Watches.set(jobs, job.id(), null, ticket);
                Stops.tellLedger(jobs, job, PauseCommand.ResumeNow::new);
            }
        }
    }
}
