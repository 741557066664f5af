package org.millrace.commands.job.suspension;

import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.run.RunEnds;
import org.millrace.commands.job.run.Teams;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.preemption.Method;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Team;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.Release;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Suspensions;
import org.millrace.schemas.suspension.Ticket;

/** Suspends and resumes one run. Whatever the cause, what it releases is worked out here. */
public final class Stops {
    private Stops() {}

    /** Whether it runs, and is not already being stopped. */
    static boolean isUndisturbed(Job job) {
        return job.phase() == Phase.RUNNING && !suspensions(job).isStopping();
    }

    static Suspensions suspensions(Job job) {
        return job.run().map(Run::suspensions).orElse(Suspensions.NONE);
    }

    static void request(JobStep jobs, Job job, Cause cause, @Nullable Ticket ticket) {
        jobs.emit(new JobEvent.StopRequested(job.id(), cause));
        Watches.set(jobs, job.id(), Method.SUSPEND, ticket);
    }

    static void confirm(JobStep jobs, SuspensionCommand.ConfirmStop command) {
        Teams.withProcessesOn(jobs, command.host(), command.run())
                .filter(job -> job.isAt(Run.Stage.RUNNING))
                .filter(job -> suspensions(job).isStopping() && suspensions(job).count() == command.suspension())
                .ifPresent(job -> {
                    Run run = job.run().orElseThrow();
                    if (run.team() == null) {
                        suspend(jobs, job, command.usage());
                    } else if (stillRunningOn(run).contains(command.host())) {
                        jobs.emit(new JobEvent.HostStopped(
                                job.id(), command.host(), command.suspension(), command.usage()));
                        suspendIfAllHaveStopped(jobs, jobs.state().get(job.id()));
                    }
                });
    }

    /** For a run with processes on several hosts. One that is about to end is left to do so. */
    public static void suspendIfAllHaveStopped(JobStep jobs, Job job) {
        Run run = job.run().orElseThrow();
        Team team = run.teamOrFirstHost();
        if (job.isAt(Run.Stage.RUNNING)
                && run.suspensions().isStopping()
                && team.outcome() == null
                && stillRunningOn(run).isEmpty()) {
            suspend(jobs, job, team.usage());
        }
    }

    private static List<String> stillRunningOn(Run run) {
        return run.teamOrFirstHost().present(run.allocation()).stream()
                .filter(member -> member.suspension() != run.suspensions().count())
                .map(Team.Member::host)
                .toList();
    }

    private static void suspend(JobStep jobs, Job job, Usage usage) {
        Allocation allocation = job.run().orElseThrow().allocation();
        ReleaseList list = new ReleaseList(jobs.config(), settingsFor(jobs, job));
        Release release = Release.of(job.request(), allocation, jobs.config().resources(), list);
        Cause cause = Objects.requireNonNull(suspensions(job).current()).cause();
        jobs.emit(new JobEvent.Suspended(job.id(), release, release.releasedOf(allocation), usage));
        tellLedger(
                jobs,
                job,
                id -> new PauseCommand.NoteSuspended(id, suspensions(job).count(), cause, release.retained()));
        Watches.succeed(jobs, job.id());
    }

    static void abandon(JobStep jobs, Job job) {
        jobs.emit(new JobEvent.StopAbandoned(job.id()));
        tellLedger(jobs, job, PauseCommand.NoteNotPreempted::new);
        Run run = job.run().orElseThrow();
        String host =
                stillRunningOn(run).stream().findFirst().orElse(run.allocation().firstHost());
        Watches.fail(
                jobs,
                job.id(),
                PbsError.RESOURCE_UNAVAILABLE
                        .exception()
                        .advising(host + " has not confirmed that the job's processes have stopped, so it runs on"));
    }

    /** A run that is to end is left alone: its whole allocation is about to be freed. */
    static void resume(JobStep jobs, SuspensionCommand.Resume command) {
        RunEnds.holderOf(jobs, command.job(), command.partition(), command.allocation())
                .filter(job -> job.isAt(Run.Stage.RUNNING))
                .filter(job -> suspensions(job).stopped().isPresent()
                        && suspensions(job).count() == command.suspension())
                .ifPresent(job -> {
                    jobs.emit(new JobEvent.Resumed(job.id()));
                    Watches.succeed(jobs, job.id());
                });
    }

    static void refuseResume(JobStep jobs, SuspensionCommand.RefuseResume command) {
        RunEnds.holderOf(jobs, command.job(), command.partition(), command.allocation())
                .filter(job -> suspensions(job).stopped().isPresent())
                .ifPresent(job -> Watches.fail(
                        jobs,
                        job.id(),
                        PbsError.RESOURCE_UNAVAILABLE.exception().advising(command.reason())));
    }

    static PolicySettings settingsFor(JobStep jobs, Job job) {
        return PolicySettings.of(
                jobs.config(), job.run().orElseThrow().allocation().partition(), jobs.now());
    }

    /** @param message for the id of the run's allocation */
    static void tellLedger(JobStep jobs, Job job, LongFunction<PauseCommand> message) {
        Allocation allocation = job.run().orElseThrow().allocation();
        jobs.step().send(Address.scheduler(allocation.partition()), message.apply(allocation.id()));
    }
}
