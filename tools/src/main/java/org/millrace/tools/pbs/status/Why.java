package org.millrace.tools.pbs.status;

import java.io.PrintWriter;
import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.status.Explanation;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.status.layout.Printable;

/** {@code millrace why JOB} with no options. The start script sends it through the relay, which spares it a JVM. */
public final class Why implements PbsCommand {
    public static final String NAME = "millrace why";

    private static final Syntax SYNTAX = new Syntax(
            NAME, "say what keeps a job from running", "usage: millrace why JOB", List.of(), "millrace why 12");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        if (arguments.allOperands().size() != 1) {
            throw new UsageException("name one job");
        }
        print(pbs.why(arguments.allOperands().get(0)), caller.out());
        return 0;
    }

    public static void print(Explanation why, PrintWriter out) {
        out.println(Printable.line(why.summary()));
        why.lines().forEach(line -> out.println("  " + Printable.line(line)));
    }
}
