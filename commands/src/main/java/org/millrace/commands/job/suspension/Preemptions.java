package org.millrace.commands.job.suspension;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.run.RunEnds;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.preemption.Method;
import org.millrace.model.preemption.PreemptOrder;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Ticket;
import org.millrace.schemas.suspension.Traits;
import org.millrace.schemas.suspension.Victim;
import org.millrace.schemas.suspension.WatchRow;

/** Takes runs off their vnodes, for a scheduler or for {@code pbs_preempt_jobs}. */
public final class Preemptions {
    private static final int MOST_LISTED = 1000;

    private Preemptions() {}

    /** Keeps what a scheduler reads when it picks victims true to a job that is altered while it runs. */
    public static void followChange(JobStep jobs, Job before, Job after) {
        if (after.run().isPresent() && !traits(jobs, before).equals(traits(jobs, after))) {
            redescribe(jobs, after);
        }
    }

    static void forScheduler(JobStep jobs, SuspensionCommand.Preempt command) {
        for (Victim victim : command.victims()) {
            Job job = RunEnds.holderOf(jobs, victim.job().number(), command.partition(), victim.allocation())
                    .orElse(null);
            if (job != null && isLeaving(job)) {
                continue;
            }
            if (job != null && victim.method() == Method.REQUEUE && !job.isRerunnable()) {
                redescribe(jobs, job);
            } else if (job != null && Stops.isUndisturbed(job)) {
                preempt(jobs, job, victim.method(), null);
                continue;
            }
            jobs.step()
                    .send(
                            Address.scheduler(command.partition()),
                            new PauseCommand.NoteNotPreempted(victim.allocation()));
        }
    }

    static void spread(JobStep jobs, SuspensionCommand.PreemptJobs command) {
        jobs.step().require(Role.OPERATOR);
        List<JobRef> listed = command.jobs();
        if (listed.isEmpty() || listed.size() > MOST_LISTED) {
            throw PbsError.INVALID_REQUEST.exception().advising("name 1 to " + MOST_LISTED + " jobs");
        }
        Ticket ticket = Gatherings.open(jobs, listed.get(0).number(), WatchRow.Kind.LIST, listed.size());
        for (int position = 0; position < listed.size(); position++) {
            JobRef job = listed.get(position);
            jobs.step().send(Address.job(job.number()), new SuspensionCommand.PreemptListed(ticket.at(position), job));
        }
    }

    static void forList(JobStep jobs, SuspensionCommand.PreemptListed command) {
        Job job;
        Method method;
        try {
            job = Access.singleForServer(jobs, command.job());
            method = methodFor(jobs, job);
        } catch (PbsException refusal) {
            Gatherings.report(jobs, command.ticket(), Answer.refusing(refusal));
            return;
        }
        preempt(jobs, job, method, command.ticket());
    }

    /** Its ledger will hear of it anyway. */
    private static boolean isLeaving(Job job) {
        return job.isAt(Run.Stage.ENDING)
                || job.isAt(Run.Stage.REQUEUING)
                || Stops.suspensions(job).current() != null;
    }

    private static Method methodFor(JobStep jobs, Job job) {
        if (!Stops.isUndisturbed(job)) {
            throw PbsError.BAD_STATE.exception();
        }
        Duration ran = Duration.between(Objects.requireNonNull(job.progress().startedAt()), jobs.now())
                .minus(Stops.suspensions(job).stoodStill(jobs.now()));
        String walltime = job.request().resources().get("walltime");
        return PreemptOrder.of(Stops.settingsFor(jobs, job))
                .methodFor(job.isRerunnable(), walltime == null ? null : ValueType.DURATION.amount(walltime), ran)
                .orElseThrow(() -> PbsError.NOT_SUPPORTED.saying("The job supports no method of preempt_order"));
    }

    private static void preempt(JobStep jobs, Job job, Method method, @Nullable Ticket ticket) {
        jobs.emit(new JobEvent.Preempted(job.id(), method));
        if (method == Method.SUSPEND) {
            Stops.request(jobs, job, Cause.PREEMPTION, ticket);
            return;
        }
        if (ticket != null) {
            Watches.set(jobs, job.id(), method, ticket);
        }
        jobs.emit(
                method == Method.DELETE
                        ? new JobEvent.DeletionRequested(
                                job.id(),
                                new Deletion("Scheduler@" + jobs.config().serverName(), false))
                        : new JobEvent.RerunRequested(job.id()));
    }

    private static void redescribe(JobStep jobs, Job job) {
        Stops.tellLedger(jobs, job, id -> new PauseCommand.Redescribe(id, traits(jobs, job)));
    }

    private static Traits traits(JobStep jobs, Job job) {
        ResourceCatalog catalog = jobs.config().resources();
        return Traits.of(
                job.isRerunnable(),
                job.request(),
                name -> catalog.find(name)
                        .filter(resource -> resource.type().isNumeric())
                        .isPresent());
    }
}
