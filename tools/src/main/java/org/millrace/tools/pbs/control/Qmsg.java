package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;

/** Writes a line into the output of running jobs. */
final class Qmsg extends JobsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qmsg",
            "write a message into the output of running jobs",
            "usage: qmsg [-O] [-E] msg_string job_identifier...\n       qmsg --version",
            List.of(
                    Syntax.Option.flag("E", "write to standard error (the default)"),
                    Syntax.Option.flag("O", "write to standard output")),
            "qmsg -O 'the scratch disk was full at 12:00' 12");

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
        String text = arguments.allOperands().get(0);
        boolean toOutput = arguments.has("O");
        boolean toError = arguments.has("E") || !toOutput;
        return job -> new Call.MessageJob(job, toOutput, toError, text);
    }
}
