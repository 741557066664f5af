package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** {@code qhold} and {@code qrls}, which place and lift holds. */
final class HoldCommand extends JobsCommand {
    static final HoldCommand QHOLD = new HoldCommand("qhold", "keep jobs from starting", Call.HoldJob::new);
    static final HoldCommand QRLS = new HoldCommand("qrls", "release holds on jobs", Call.ReleaseJob::new);

    private final Syntax syntax;
    private final BiFunction<String, String, Call> call;

    private HoldCommand(String name, String summary, BiFunction<String, String, Call> call) {
        this.syntax = new Syntax(
                name,
                summary,
                "usage: " + name + " [-h hold_list] job_identifier...\n       " + name + " --version",
                List.of(new Syntax.Option("h", "hold_list", "u user (the default), o operator, s system, or n none")),
                name + " 12 13\n" + name + " -h os 14");
        this.call = call;
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        String types = arguments.value("h").orElse("u").strip();
        if (!types.matches("[uos]+|n")) {
            throw UsageException.illegalValue("h", "write any of the letters u, o and s, or n alone");
        }
        return job -> call.apply(job, types);
    }
}
