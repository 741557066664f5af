package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Stops running jobs and queues them again. */
final class Qrerun extends JobsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qrerun",
            "stop running jobs and queue them again",
            "usage: qrerun [-W force] job_identifier...\n       qrerun --version",
            List.of(new Syntax.Option("W", "force", "queue the job at once, without waiting for its node")),
            "qrerun 12");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        if (!arguments.values("W").stream().allMatch("force"::equals)) {
            throw UsageException.illegalValue("W", "write -W force");
        }
        boolean force = arguments.has("W");
        return job -> new Call.RerunJob(job, force);
    }
}
