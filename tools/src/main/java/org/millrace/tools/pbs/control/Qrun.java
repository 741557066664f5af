package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Starts jobs now, whatever their place in the queue. */
final class Qrun extends JobsCommand {
    private static final int FAILURE_STATUS = 2;
    private static final Syntax SYNTAX = new Syntax(
            "qrun",
            "start jobs now",
            "usage: qrun [-a] [-H vnode_specification] [--alternative N] job_identifier...\n       qrun --version",
            List.of(
                    Syntax.Option.flag("a", "do not wait for the node to launch the job, which qrun never does"),
                    new Syntax.Option("H", "vnodes", "where to run: (n1:ncpus=2)+(n2:ncpus=2), or (n1)+(n2)"),
                    new Syntax.Option(
                            "alternative",
                            "N",
                            "run this alternative; else the first that fits, or with -H the first")),
            "qrun 12\nqrun -H '(n3:ncpus=2:mem=1gb)' 13");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    Function<String, Call> calls(Arguments arguments) {
        Optional<String> vnodes = arguments.value("H").map(Qrun::inParentheses);
        Optional<Integer> alternative = arguments.value("alternative").map(Qrun::number);
        return job -> new Call.RunJob(job, vnodes.orElse(null), alternative.orElse(null));
    }

    private static int number(String typed) {
        if (!typed.matches("\\d{1,9}")) {
            throw new UsageException("illegal --alternative value", "give its number, as in Alternative_List");
        }
        return Integer.parseInt(typed);
    }

    @Override
    int exitStatus(PbsError refusal) {
        return FAILURE_STATUS;
    }

    @Override
    public int outageStatus() {
        return FAILURE_STATUS;
    }

    private static String inParentheses(String typed) {
        String vnodes = typed.strip();
        if (vnodes.isEmpty() || vnodes.equals("-")) {
            throw UsageException.illegalValue("H", "name the vnodes, or leave -H out for the scheduler to choose");
        }
        return vnodes.contains("(") ? vnodes : "(" + vnodes.replace("+", ")+(") + ")";
    }
}
