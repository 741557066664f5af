package org.millrace.tools.pbs.reservation;

import java.util.List;
import java.util.Map;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.submit.Groups;

/** Asks for a reservation. */
final class Rsub implements PbsCommand {
    private static final int MISTAKE_STATUS = 2;

    private static final Syntax SYNTAX = new Syntax(
            "pbs_rsub",
            "reserve resources for a stretch of time",
            """
        usage: pbs_rsub [-I seconds] [-N reservation_name]
                        [-U auth_user_list] [-G auth_group_list] [-H auth_host_list]
                        [-R start_time] [-E end_time] [-D duration] [-q destination]
                        [-r rrule_expression] [-W otherattributes=value...]
                        -l resource_list [--OR -l resource_list]... [--ALL -l resource_list]
                        | --hosts host1 [... hostn]
               pbs_rsub --version""",
            RequestOptions.with(
                    new Option("l", "RESOURCES", "what to reserve, as for qsub"),
                    Groups.OR,
                    Groups.ALL,
                    new Option("I", "SECONDS", "wait for the decision; if negative, give up after that long"),
                    new Option("q", "QUEUE", "use only the vnodes that this queue's jobs would get"),
                    new Option("r", "RULE", "repeat by an iCalendar rule, in the time zone $PBS_TZID"),
                    Option.flag("hosts", "take the named hosts whole, for maintenance")),
            """
            pbs_rsub -I 10 -R 1400 -D 2:00:00 -l select=4:ncpus=4
            # This or that: the first that fits is confirmed.
            pbs_rsub -I 10 -R 1400 -D 2:00:00 -l select=4:ncpus=4 --OR -l select=2:ncpus=4
            """);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        List<String> hosts = hosts(arguments);
        Map<String, String> attributes = RequestOptions.attributes(arguments, caller);
        List<Map<String, String>> alternatives =
                RequestOptions.resources(arguments, caller).alternatives();
        if (arguments.has("r")) {
            String zone = caller.environment().getOrDefault("PBS_TZID", "");
            if (zone.isEmpty()) {
                caller.err().println("pbs_rsub error: a valid PBS_TZID timezone environment variable is required.");
                return MISTAKE_STATUS;
            }
            attributes.put("reserve_timezone", zone);
        }
        long waitSeconds = RequestOptions.waitSeconds(arguments, true);
        caller.out()
                .println(pbs.call(new Call.SubmitReservation(
                        attributes, arguments.value("q").orElse(""), hosts, waitSeconds, alternatives)));
        return 0;
    }

    private static List<String> hosts(Arguments arguments) {
        List<String> operands = arguments.allOperands();
        if (!arguments.has("hosts")) {
            if (!operands.isEmpty() || arguments.options().isEmpty()) {
                throw new UsageException(
                        operands.isEmpty() ? "" : "directive error: " + Printable.line(String.join(" ", operands)));
            }
            return List.of();
        }
        for (String option : List.of("I", "l", "r")) {
            if (arguments.has(option)) {
                throw new UsageException("can't use -" + option + " with --hosts");
            }
        }
        if (operands.isEmpty()) {
            throw new UsageException("missing host(s)");
        }
        return operands;
    }
}
