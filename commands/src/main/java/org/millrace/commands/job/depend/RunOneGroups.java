package org.millrace.commands.job.depend;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow.RunOneGroup;

/**
 * Lets one job of each {@code runone} group run. All of them are offered to the schedulers, which may propose several at
 * once, so each asks the group's shard for the turn before it takes a start.
 */
public final class RunOneGroups {
    private static final int MOST_MEMBERS = 1000;

    private RunOneGroups() {}

    public static void enrol(JobStep jobs, JobCommand.EnrolInRunOne command) {
        JobId member = command.member();
        List<JobId> joining = command.joining();
        JobId newcomer = joining.isEmpty() ? member : joining.get(joining.size() - 1);
        Optional<RunOneGroup> found = jobs.state().runOneGroup(command.group());
        if (found.isEmpty() && !command.founding()) {
            jobs.send(newcomer.number(), new JobCommand.LoseRunOne(newcomer, "its runone group has ended"));
            return;
        }
        RunOneGroup group = found.orElse(new RunOneGroup(command.group(), List.of(), null));
        List<JobId> members = Stream.concat(group.members().stream(), Stream.of(member))
                .distinct()
                .toList();
        if (members.size() > MOST_MEMBERS) {
            jobs.send(
                    newcomer.number(),
                    new JobCommand.LoseRunOne(newcomer, "a runone group may have " + MOST_MEMBERS + " jobs"));
            return;
        }
        JobId turn = group.turn() == null && command.hasTurn() ? member : group.turn();
        change(jobs, group, members, turn);
        tell(jobs, member, turn);
        RunOneMembers.passOn(jobs, group.number(), joining);
    }

    /** A turn is granted once: a second claim is denied even to its holder, who may be giving the first one back. */
    public static void claim(JobStep jobs, JobCommand.ClaimTurn command) {
        JobId member = command.start().job().parent();
        Optional<RunOneGroup> group = jobs.state().runOneGroup(command.group());
        boolean granted = group.filter(
                        open -> open.turn() == null && open.members().contains(member))
                .isPresent();
        if (granted) {
            change(jobs, group.orElseThrow(), group.orElseThrow().members(), member);
        } else if (group.filter(open -> open.members().contains(member)).isEmpty()) {
            jobs.send(member.number(), new JobCommand.LoseRunOne(member, "its runone group has ended"));
        }
        jobs.step()
                .handOver(
                        Address.job(member.number()),
                        new JobCommand.SettleTurn(command.group(), command.start(), granted));
    }

    public static void giveBack(JobStep jobs, JobCommand.YieldTurn command) {
        jobs.state()
                .runOneGroup(command.group())
                .filter(group -> command.member().equals(group.turn()))
                .ifPresent(group -> change(jobs, group, group.members(), null));
    }

    public static void leave(JobStep jobs, JobCommand.LeaveRunOne command) {
        JobId member = command.member();
        jobs.state().runOneGroup(command.group()).ifPresent(group -> {
            List<JobId> others = group.members().stream()
                    .filter(other -> !other.equals(member))
                    .toList();
            if (command.ran()) {
                others.forEach(other -> RunOneMembers.loseTo(jobs, other, member));
                change(jobs, group, List.of(), null);
            } else {
                change(jobs, group, others, member.equals(group.turn()) ? null : group.turn());
            }
        });
    }

    private static void change(JobStep jobs, RunOneGroup group, List<JobId> members, @Nullable JobId turn) {
        jobs.emit(new JobEvent.RunOneGroupChanged(group.number(), members, turn));
        if (!Objects.equals(turn, group.turn())) {
            members.forEach(member -> tell(jobs, member, turn));
        }
    }

    private static void tell(JobStep jobs, JobId member, @Nullable JobId turn) {
        jobs.send(member.number(), new JobCommand.StandBy(member, turn != null && !turn.equals(member)));
    }
}
