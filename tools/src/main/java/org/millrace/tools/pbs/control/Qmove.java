package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Moves waiting jobs to another queue. */
final class Qmove extends JobsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qmove",
            "move jobs to another queue",
            "usage: qmove destination job_identifier...\n       qmove --version",
            List.of(),
            "qmove short 12 13");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    List<String> jobs(Arguments arguments, Caller caller) {
        return afterFirst(arguments);
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        String destination = arguments.allOperands().get(0).strip();
        try {
            Destination.parse(destination);
        } catch (PbsException malformed) {
            throw new UsageException(malformed.getMessage());
        }
        return job -> new Call.MoveJob(job, destination);
    }
}
