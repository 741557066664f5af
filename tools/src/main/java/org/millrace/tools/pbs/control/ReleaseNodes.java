package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Gives back nodes that a running job no longer needs. */
final class ReleaseNodes extends JobsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_release_nodes",
            "give back nodes of a running job",
            """
            usage: pbs_release_nodes [-j job_identifier] host_or_vnode1 host_or_vnode2 ...
                   pbs_release_nodes [-j job_identifier] -a
                   pbs_release_nodes --version
            """,
            List.of(
                    Syntax.Option.flag("a", "release every vnode that is not on the job's first host"),
                    new Syntax.Option("j", "job_identifier", "the job; inside a job, that job by default")),
            "pbs_release_nodes -j 12 n3 n4");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    List<String> jobs(Arguments arguments, Caller caller) {
        return List.of(arguments
                .value("j")
                .or(() -> Optional.ofNullable(caller.environment().get("PBS_JOBID")))
                .orElseThrow(() -> new UsageException("No jobid given")));
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        List<String> vnodes = arguments.allOperands();
        if (arguments.has("a") != vnodes.isEmpty()) {
            throw new UsageException("give either -a or the nodes to release");
        }
        return job -> new Call.ReleaseNodes(job, vnodes);
    }
}
