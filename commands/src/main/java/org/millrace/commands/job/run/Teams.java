package org.millrace.commands.job.run;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.suspension.Stops;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Team;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** Runs that have processes on several hosts. Such a run is over only when each host has said so, or is down. */
public final class Teams {
    private Teams() {}

    /** A run that is being stopped or ended takes no new host. Whoever needs one asks again. */
    public static void join(JobStep jobs, JobCommand.JoinHosts command) {
        jobs.state()
                .find(command.run().job())
                .ifPresent(job -> job.run()
                        .filter(run -> run.version() == command.run().version() && isOpen(run))
                        .ifPresent(run -> {
                            Set<String> joining = run.allocation().hosts();
                            if (!command.hosts().isEmpty()) {
                                joining.retainAll(Set.copyOf(command.hosts()));
                            }
                            run.teamOrFirstHost().members().forEach(member -> joining.remove(member.host()));
                            if (!joining.isEmpty()) {
                                jobs.emit(new JobEvent.HostsJoined(job.id(), List.copyOf(joining)));
                            }
                        }));
    }

    private static boolean isOpen(Run run) {
        return run.stage() == Run.Stage.RUNNING
                && run.suspensions().current() == null
                && run.teamOrFirstHost().outcome() == null;
    }

    public static void confirm(JobStep jobs, JobCommand.ConfirmHost command) {
        withProcessesOn(jobs, command.host(), command.run())
                .filter(job -> member(job, command.host()).presence() == Team.Presence.JOINING)
                .ifPresent(job -> jobs.emit(new JobEvent.HostReady(job.id(), command.host())));
    }

    /** The job that has this run now, if the host is one of the run's and has not reported its end. */
    public static Optional<Job> withProcessesOn(JobStep jobs, String host, RunId id) {
        return jobs.state()
                .find(id.job())
                .filter(job -> job.run()
                        .filter(run -> run.version() == id.version())
                        .flatMap(run -> run.teamOrFirstHost().member(host))
                        .filter(member -> !member.isGone())
                        .isPresent());
    }

    /**
     * The first host's end is the run's. So is that of a sister which was not told to end: it has passed a limit, or
     * lost its processes.
     */
    static void hostEnded(JobStep jobs, Job job, String host, RunEnd end) {
        Run run = job.run().orElseThrow();
        RunEnd outcome = run.teamOrFirstHost().outcome();
        String refusal = "";
        if (host.equals(run.allocation().firstHost())) {
            outcome = outcome == null ? end : withFilesOf(end, outcome);
        } else if (end.outcome() == RunEnd.Outcome.NOT_STARTED) {
            refusal = end.note().isEmpty() ? "" : host + ": " + end.note();
        } else if (outcome == null
                && run.stage() == Run.Stage.RUNNING
                && run.allocation().hosts().contains(host)) {
            outcome = end.noting(end.note() + " on " + host);
        }
        leave(jobs, new JobEvent.HostEnded(job.id(), host, end.usage(), outcome, refusal));
    }

    /** A sister has decided how the run ends, unless the script never started. The first host knows about the files. */
    private static RunEnd withFilesOf(RunEnd first, RunEnd decided) {
        if (first.outcome() == RunEnd.Outcome.NOT_STARTED) {
            return first.noting(decided.note());
        }
        String note = first.note().isEmpty() ? decided.note() : decided.note() + "; " + first.note();
        return new RunEnd(
                first.run(),
                decided.outcome(),
                decided.exitStatus(),
                first.endedAt(),
                first.usage(),
                first.stagedOut(),
                note);
    }

    /** @param failure how the run ends, unless that is already known */
    static void hostFailed(JobStep jobs, Job job, String host, RunEnd failure) {
        Team team = job.run().orElseThrow().teamOrFirstHost();
        Usage usage = team.member(host).map(Team.Member::usage).orElse(Usage.NONE);
        RunEnd outcome = Objects.requireNonNullElse(team.outcome(), failure);
        leave(jobs, new JobEvent.HostEnded(job.id(), host, usage, outcome, ""));
    }

    private static void leave(JobStep jobs, JobEvent.HostEnded event) {
        jobs.emit(event);
        settle(jobs, event.job());
    }

    /** After a host has gone or been released, the run may have nobody left to wait for. */
    static void settle(JobStep jobs, JobId id) {
        Job job = jobs.state().get(id);
        Run run = job.run().orElseThrow();
        Team team = run.teamOrFirstHost();
        RunEnd outcome = team.outcome();
        if (outcome == null) {
            Stops.suspendIfAllHaveStopped(jobs, job);
        } else if (team.present(run.allocation()).isEmpty()) {
            RunEnds.conclude(jobs, job, outcome.using(team.usage()));
        }
    }

    private static Team.Member member(Job job, String host) {
        return job.run().orElseThrow().teamOrFirstHost().member(host).orElseThrow();
    }
}
