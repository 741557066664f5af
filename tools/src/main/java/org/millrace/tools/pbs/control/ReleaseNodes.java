package org.millrace.tools.pbs.control;

import java.util.Collections;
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
                   pbs_release_nodes [-j job_identifier] -k <select statement> | <node count>
                   pbs_release_nodes --version
            """,
            List.of(
                    Syntax.Option.flag("a", "release every vnode that is not on the job's first host"),
                    new Syntax.Option(
                            "k", "keep", "keep the first host, and this many others or the chunks of select=..."),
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
        Optional<String> keep = arguments.value("k");
        if (Collections.frequency(List.of(arguments.has("a"), keep.isPresent(), !vnodes.isEmpty()), true) != 1) {
            throw new UsageException("give one of -a, -k and the nodes to release");
        }
        return job -> keep.isPresent() ? new Call.KeepNodes(job, keep.get()) : new Call.ReleaseNodes(job, vnodes);
    }
}
