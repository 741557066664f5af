package org.millrace.tools.pbs.control;

import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.util.List;
import java.util.Map;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Shows and changes the fairshare usage of the partition that a sched serves. */
final class Pbsfs implements PbsCommand {
    /** Each action, and how many operands it takes. */
    private static final Map<String, Integer> OPERANDS = Map.of("p", 0, "t", 0, "d", 0, "e", 0, "g", 1, "s", 2, "c", 2);

    private static final Syntax SYNTAX = new Syntax(
            "pbsfs",
            "show or change fairshare usage",
            """
            usage: pbsfs [-I sched] [-p | -t | -d | -e]
                   pbsfs [-I sched] -g entity
                   pbsfs [-I sched] -s entity usage
                   pbsfs [-I sched] -c entity entity
                   pbsfs --version""",
            List.of(
                    flag("p", "list every entity (the default)"),
                    flag("t", "show the tree"),
                    flag("g", "show one entity"),
                    flag("c", "name the more deserving of two entities"),
                    flag("s", "set an entity's usage"),
                    flag("d", "decay all usage now"),
                    flag("e", "forget the entities that are not in fairshare_tree"),
                    new Syntax.Option("I", "sched", "this sched instead of default")),
            "pbsfs -g alice");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        List<String> actions = OPERANDS.keySet().stream().filter(arguments::has).toList();
        String action = actions.isEmpty() ? "p" : actions.get(0);
        List<String> operands = arguments.allOperands();
        if (actions.size() > 1 || operands.size() != OPERANDS.getOrDefault(action, 0)) {
            throw new UsageException("");
        }
        String sched = arguments.value("I").orElse("default");
        try {
            switch (action) {
                case "s" -> pbs.call(new Call.SetUsage(sched, operands.get(0), usage(operands.get(1))));
                case "d" -> pbs.call(new Call.DecayUsage(sched));
                case "e" -> pbs.call(new Call.TrimUsage(sched));
                default -> caller.out().print(show(action, operands, ShareReport.fetch(sched, pbs)));
            }
            return 0;
        } catch (PbsException refusal) {
            Invocation.report(SYNTAX.name(), caller, refusal.getMessage(), refusal.advice());
            return 1;
        }
    }

    private static String show(String action, List<String> entities, ShareReport report) {
        return switch (action) {
            case "t" -> report.tree();
            case "g" -> report.entity(entities.get(0));
            case "c" -> report.comparison(entities.get(0), entities.get(1));
            default -> report.table();
        };
    }

    private static double usage(String text) {
        if (!text.matches("\\d{1,30}(\\.\\d*)?([eE][+-]?\\d\\d?)?")) {
            throw UsageException.illegalValue("s", "write the usage as a number, 0 or more");
        }
        return Double.parseDouble(text);
    }
}
