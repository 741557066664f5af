package org.millrace.tools.pbs.running;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Stands in for rsh or ssh, so that an MPI library starts its processes as tasks of the job. */
final class Tmrsh implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_tmrsh",
            "run a shell command on one of the job's hosts, as rsh would",
            """
            usage: pbs_tmrsh host [-l user] [-n] command [arguments...]
                   pbs_tmrsh --version
            """,
            List.of(
                    new Syntax.Option("l", "USER", "must be the job's owner"),
                    Syntax.Option.flag("n", "give the command no input, as is always so")),
            "mpiexec -launcher rsh -launcher-exec pbs_tmrsh -f $PBS_NODEFILE ./solver");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    /** Options may stand before the host and after it. */
    @Override
    public Arguments parse(List<String> words) {
        Arguments before = LeadingOptions.parse(SYNTAX, words);
        List<String> rest = before.operands();
        Arguments after = LeadingOptions.parse(SYNTAX, rest.subList(Math.min(1, rest.size()), rest.size()));
        if (after.operands().isEmpty()) {
            throw new UsageException("name a host and a command");
        }
        return new Arguments(
                Stream.concat(before.options().stream(), after.options().stream())
                        .toList(),
                rest.subList(0, 1),
                after.operands());
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        try {
            return runOn(arguments.operands().get(0), arguments, caller, pbs);
        } catch (PbsException failure) {
            Invocation.report(SYNTAX.name(), caller, failure.getMessage(), failure.advice());
            return TaskGroup.FAILURE;
        }
    }

    private static int runOn(String host, Arguments arguments, Caller caller, Ifl pbs) {
        OwnJob job = OwnJob.of(caller);
        arguments
                .value("l")
                .filter(user -> !user.equals(caller.environment().get("USER")))
                .ifPresent(user -> {
                    throw PbsError.BAD_USER
                            .saying("bad username \"" + user + "\"")
                            .advising("tasks run as the job's owner");
                });
        int line = job.lineOf(host)
                .orElseThrow(() -> PbsError.UNKNOWN_NODE
                        .saying(host + " is not one of the job's hosts")
                        .advising(Spelling.suggestion(host, job.nodes())));
        TaskGroup task =
                new TaskGroup(job.nodes().get(line), List.of(new StreamRequest.Task(line, Pbsdsh.FIRST_TASK_NUMBER)));
        List<String> command = List.of("/bin/sh", "-c", String.join(" ", requireNonNull(arguments.afterDashes())));
        return new TaskRun(SYNTAX.name(), caller, pbs, job, command, List.of(task))
                .run(TaskRun.Manner.TOGETHER, (where, which, status) -> Optional.empty());
    }

    @Override
    public int outageStatus() {
        return TaskGroup.FAILURE;
    }
}
