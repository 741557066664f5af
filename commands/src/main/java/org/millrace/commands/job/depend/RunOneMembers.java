package org.millrace.commands.job.depend;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.ending.Deletions;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;

/** A job's own part in a {@code runone} group. {@link RunOneGroups} decides whose turn it is. */
public final class RunOneMembers {
    private RunOneMembers() {}

    public static void join(JobStep jobs, JobCommand.JoinRunOne command) {
        List<JobId> joining = command.joining();
        JobId newcomer = joining.get(joining.size() - 1);
        List<JobId> rest = List.copyOf(joining.subList(1, joining.size()));
        long number = joining.get(0).number();
        Job job = jobs.state().find(number).orElse(null);
        if (job == null) {
            Optional<JobRow.Stub> ran =
                    jobs.state().stub(number).filter(stub -> stub.fate().started());
            ran.ifPresentOrElse(stub -> loseTo(jobs, newcomer, stub.id()), () -> passOn(jobs, command.group(), rest));
            return;
        }
        Long own = job.waits().runOneGroup();
        long group = Objects.requireNonNullElse(command.group(), Objects.requireNonNullElse(own, number));
        if (own != null && own != group) {
            jobs.send(
                    newcomer.number(),
                    new JobCommand.LoseRunOne(newcomer, jobs.name(job.id()) + " is in another runone group"));
            return;
        }
        if (own == null) {
            jobs.emit(new JobEvent.JoinedRunOne(job.id(), group));
        }
        if (!rest.isEmpty()) {
            Links.addLink(
                    jobs,
                    job,
                    new Link(Dependencies.Type.RUNONE, newcomer),
                    job.waits().expected());
        }
        boolean founding = own == null && command.group() == null;
        jobs.send(group, new JobCommand.EnrolInRunOne(group, job.id(), job.hasTurn(), founding, rest));
    }

    public static void standBy(JobStep jobs, JobCommand.StandBy command) {
        jobs.state()
                .find(command.job())
                .filter(job -> job.waits().standingBy() != command.standingBy())
                .ifPresent(job -> jobs.emit(new JobEvent.StandbyChanged(job.id(), command.standingBy())));
    }

    /** A job that was running before it was named in the group is left to run. */
    public static void lose(JobStep jobs, JobCommand.LoseRunOne command) {
        jobs.state().find(command.job()).ifPresent(job -> {
            if (job.hasTurn()) {
                standBy(jobs, new JobCommand.StandBy(job.id(), false));
            } else {
                Deletions.abort(jobs, job, command.reason());
            }
        });
    }

    static void passOn(JobStep jobs, @Nullable Long group, List<JobId> joining) {
        if (!joining.isEmpty()) {
            jobs.send(joining.get(0).number(), new JobCommand.JoinRunOne(group, joining));
        }
    }

    static void loseTo(JobStep jobs, JobId loser, JobId winner) {
        jobs.send(loser.number(), new JobCommand.LoseRunOne(loser, jobs.name(winner) + " of its runone group has run"));
    }
}
