package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;

/** Signals running jobs. */
final class Qsig extends JobsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qsig",
            "send a signal to running jobs",
            "usage: qsig [-s signal] job_identifier...\n       qsig --version",
            List.of(new Syntax.Option(
                    "s",
                    "signal",
                    "a name or a number, SIGTERM by default; or suspend, resume, admin-suspend or admin-resume")),
            "qsig -s USR1 12");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        String signal = arguments.value("s").orElse("SIGTERM").strip();
        return job -> new Call.SignalJob(job, signal);
    }
}
