package org.millrace.tools.pbs.status;

import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Prints the ids of the jobs that meet every condition given. */
final class Qselect implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qselect",
            "print the ids of matching jobs; op is one of .eq. .ne. .lt. .le. .gt. .ge.",
            """
            usage: qselect [-a [op]date_time] [-A account_string] [-c [op]interval]
            \t[-h hold_list] [-H] [-J] [-l resource_list] [-N name] [-p [op]priority]
            \t[-q destination] [-r y|n] [-s states] [-t subopt[op]date_time] [-T] [-P project_name]
            \t[-x] [-u user_name]
                   qselect --version
            """,
            List.of(
                    new Syntax.Option("a", "[op]date_time", "earliest start, as [[[[CC]YY]MM]DD]hhmm[.SS]"),
                    new Syntax.Option("A", "account", "account name"),
                    new Syntax.Option("c", "[op]interval", "checkpoint setting"),
                    new Syntax.Option("h", "hold_list", "exactly these holds: u, o, s, or n for none"),
                    flag("H", "only finished jobs"),
                    flag("J", "only arrays"),
                    new Syntax.Option("l", "NAME.op.VALUE,...", "requested resources"),
                    new Syntax.Option("N", "name", "job name"),
                    new Syntax.Option("p", "[op]priority", "priority"),
                    new Syntax.Option("P", "project", "project"),
                    new Syntax.Option("q", "destination", "queue"),
                    new Syntax.Option("r", "y|n", "whether the job may be run again"),
                    new Syntax.Option("s", "states", "in any of these states: " + Conditions.STATES),
                    new Syntax.Option(
                            "t",
                            "subopt[op]date_time",
                            "a earliest start, c created, e eligible, g time eligible, m modified, q queued,"
                                    + " s started, t estimated start"),
                    flag("T", "subjobs in place of their arrays"),
                    new Syntax.Option("u", "user[,user...]", "owner"),
                    flag("x", "include finished jobs")),
            "qselect -u $USER -s QH\nqselect -l ncpus.ge.8 -q workq | xargs qhold");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        if (!arguments.allOperands().isEmpty()) {
            throw new UsageException("");
        }
        Query query = Query.all(ObjectKind.JOB).showing(List.of("job_state"));
        for (Criterion criterion : new Conditions(caller, pbs).of(arguments)) {
            query = query.where(criterion);
        }
        boolean subjobs = arguments.has("T");
        boolean onlyArrays = arguments.has("J");
        query = subjobs ? query.with(Query.Option.SUBJOBS) : query;
        query = arguments.has("x") || arguments.has("H") ? query.with(Query.Option.HISTORY) : query;
        for (Status job : pbs.query(query).found()) {
            boolean standsForSubjobs = subjobs && job.name().contains("[]");
            if (!standsForSubjobs && (!onlyArrays || job.name().contains("["))) {
                caller.out().println(job.name());
            }
        }
        return 0;
    }
}
