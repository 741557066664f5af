package org.millrace.tools.pbs.status;

import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.control.Failures;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.DistinctView;
import org.millrace.tools.pbs.status.layout.DsvView;
import org.millrace.tools.pbs.status.layout.FullView;
import org.millrace.tools.pbs.status.layout.JsonView;
import org.millrace.tools.pbs.status.layout.Values;
import org.millrace.tools.pbs.status.layout.View;

/** Shows jobs, queues or the server. Every query is made before anything is printed, so an outage prints no list. */
final class Qstat implements PbsCommand {
    private static final int OUTAGE_STATUS = 255;
    private static final Syntax SYNTAX = new Syntax(
            "qstat",
            "show jobs, queues or the server",
            """
            usage:\s
            qstat [-f] [-J] [-p] [-t] [-x] [-E] [-F format | -w] [-D delim] [ job_identifier... | destination... ]
            qstat [-a|-i|-r|-H|-T] [-J] [-t] [-u user] [-n] [-s] [-G|-M] [-1] [-w]
            \t[ job_identifier... | destination... ]
            qstat -Q [-f] [-F format] [-D delim] [ destination... ]
            qstat -q [-G|-M] [ destination... ]
            qstat -B [-f] [-F format] [-D delim] [ server_name... ]
            qstat --at time [ any of the above ]
            qstat --version
            """,
            List.of(
                    flag("f", "show every attribute"),
                    new Syntax.Option("F", "json|dsv", "the format for -f"),
                    new Syntax.Option("D", "delim", "what separates the fields of -F dsv; | by default"),
                    flag("w", "wider columns; with -f, do not wrap lines"),
                    flag("x", "include finished jobs"),
                    flag("t", "include the subjobs of arrays"),
                    flag("J", "only arrays"),
                    flag("p", "show how much is done, in place of the time used"),
                    flag("E", "sort the named jobs by number"),
                    flag("a", "show what each job asked for, and for how long it has run"),
                    flag("i", "like -a, for jobs that are not running"),
                    flag("r", "like -a, for running and suspended jobs"),
                    flag("H", "like -a, for finished jobs"),
                    flag("T", "like -a, with estimated start times"),
                    new Syntax.Option("u", "user[,user...]", "like -a, for these users' jobs"),
                    flag("n", "like -a, with each job's nodes"),
                    flag("s", "like -a, with each job's comment, which says why it waits"),
                    flag("1", "put the nodes or comment on the job's own line; with -f, do not wrap lines"),
                    flag("G", "show sizes in gigabytes"),
                    flag("M", "show sizes in megawords of 8 bytes"),
                    flag("Q", "show queues"),
                    flag("q", "show queues and their limits"),
                    flag("B", "show the server"),
                    AtOption.OPTION),
            "qstat -s -u $USER\nqstat -x -f -F json 12 13");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int outageStatus() {
        return OUTAGE_STATUS;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl present) {
        Ifl pbs = AtOption.applied(arguments, caller, present);
        QstatOptions options = new QstatOptions(arguments);
        ThisServer server = new ThisServer(pbs);
        Failures failures = new Failures(SYNTAX.name(), caller);
        QstatSearch search = new QstatSearch(pbs, server, failures);
        List<String> operands = arguments.allOperands();
        Stream<Status> found = switch (options.subject()) {
            case QUEUES -> search.queues(operands);
            case SERVER -> search.servers(operands);
            case JOBS -> search.jobs(operands, options);
        };
        if (options.isFull()) {
            found = found.map(status -> Values.dated(status, caller.zone()));
        }
        View view = options.isFull() ? fullView(options, operands, caller, server) : table(options, caller, server);
        found.forEach(view::add);
        view.finish();
        return failures.exitStatus();
    }

    private static View fullView(QstatOptions options, List<String> operands, Caller caller, ThisServer server) {
        QstatOptions.Subject subject = options.subject();
        return switch (options.format()) {
            case JSON ->
                DistinctView.ofOperands(operands, new JsonView(caller, server.name(), subject.jsonKey, Set.of()));
            case DSV -> new DsvView(caller.out(), subject.title + ": ", options.delimiter());
            case DEFAULT -> new FullView(caller.out(), subject.title, !options.hasAny("w1"));
        };
    }

    private static View table(QstatOptions options, Caller caller, ThisServer server) {
        PrintWriter out = caller.out();
        return switch (options.subject()) {
            case SERVER -> CountTables.servers(out);
            case QUEUES -> options.hasAny("q") ? QueueLimitsTable.of(options, out, server) : CountTables.queues(out);
            case JOBS ->
                options.showsRequests() ? RequestTable.of(options, caller, server) : JobTable.of(options, out, server);
        };
    }
}
