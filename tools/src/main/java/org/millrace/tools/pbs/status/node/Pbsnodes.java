package org.millrace.tools.pbs.status.node;

import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.AtOption;
import org.millrace.tools.pbs.status.layout.Format;
import org.millrace.tools.pbs.status.layout.Printable;

/** Shows nodes, and takes them out of service or back into it. */
public final class Pbsnodes implements PbsCommand {
    static final String HOST = "resources_available.host";

    private static final Syntax SYNTAX = new Syntax(
            "pbsnodes",
            "show nodes, or mark them offline",
            """
            usage:\tpbsnodes [-{o|r}][-C comment][-s server] host host ...
            \tpbsnodes -l [-s server]
            \tpbsnodes [-s server] -v vnode vnode ...
            \tpbsnodes -a[v][S[j][L]][-F format][-D delim][-s server]
            \tpbsnodes -[H][S[j][L]][-F format][-D delim] host host ...
            \tpbsnodes --at time [ any of the above that shows nodes ]
            \tpbsnodes --version
            """,
            List.of(
                    flag("a", "show all hosts"),
                    flag("v", "vnodes in place of hosts"),
                    flag("H", "show each vnode of the named hosts"),
                    flag("l", "list the hosts that are down or offline"),
                    flag("S", "one line for each"),
                    flag("j", "with -S, show jobs and free resources"),
                    flag("L", "with -S, do not cut long values"),
                    new Syntax.Option("F", "json|dsv", "the format"),
                    new Syntax.Option("D", "delim", "what separates the fields of -F dsv; | by default"),
                    flag("o", "mark offline: running jobs go on, and no new ones start"),
                    flag("r", "clear the offline mark"),
                    flag("c", "the same as -r"),
                    new Syntax.Option("C", "comment", "set the comment; an empty one removes it"),
                    flag("q", "do not report nodes that are unknown or cannot be marked"),
                    new Syntax.Option("s", "server", "the server's name"),
                    AtOption.OPTION),
            "pbsnodes -aSj\npbsnodes -o -C 'bad disk' n1");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl present) {
        Ifl pbs = AtOption.applied(arguments, caller, present);
        Format format = Format.of(arguments);
        boolean marking = Stream.of("o", "r", "c", "C").anyMatch(arguments::has);
        checkTogether(arguments, marking);
        ThisServer server = new ThisServer(pbs);
        server.mustBe(arguments.value("s").orElse(""));
        List<String> complaints;
        if (marking) {
            complaints = NodeMarks.apply(arguments, pbs);
        } else {
            Listing nodes = find(arguments, pbs);
            complaints = nodes.missing().stream()
                    .map(node -> "Node: " + Printable.line(node.name()) + ",  Error: "
                            + node.error().text() + " ")
                    .toList();
            new NodeViews(arguments, caller, pbs, server).choose(format).show(nodes.found());
        }
        if (!arguments.has("q")) {
            complaints.forEach(caller.err()::println);
        }
        return complaints.isEmpty() ? 0 : 1;
    }

    private static void checkTogether(Arguments arguments, boolean marking) {
        long actions =
                Stream.of("a", "l", "H", "o", "r", "c").filter(arguments::has).count();
        boolean listing = Stream.of("a", "l", "H", "S", "j", "L", "F", "at").anyMatch(arguments::has);
        boolean laidOut = Stream.of("S", "j", "L", "F").anyMatch(arguments::has);
        if (actions > 1 || (marking && listing) || (arguments.has("l") && laidOut)) {
            throw new UsageException("conflicting options.");
        }
        if (!arguments.has("a") && arguments.has("l") != arguments.allOperands().isEmpty()) {
            throw new UsageException("");
        }
    }

    private static Listing find(Arguments arguments, Ifl pbs) {
        Query vnodes = Query.all(ObjectKind.NODE);
        if (arguments.has("H")) {
            return vnodesOn(arguments.allOperands(), pbs.query(vnodes).orThrow());
        }
        Query query = arguments.has("v") ? vnodes : vnodes.with(Query.Option.BY_HOST);
        if (arguments.has("l")) {
            return pbs.query(query.showing(List.of("state", "comment")));
        }
        return pbs.query(arguments.has("a") ? query : query.named(arguments.allOperands()));
    }

    private static Listing vnodesOn(List<String> hosts, List<Status> vnodes) {
        Map<String, List<Status>> byHost = vnodes.stream().collect(Collectors.groupingBy(Pbsnodes::hostOf));
        return new Listing(
                hosts.stream()
                        .flatMap(host -> byHost.getOrDefault(host, List.of()).stream())
                        .toList(),
                hosts.stream()
                        .filter(host -> !byHost.containsKey(host))
                        .map(host -> new Listing.Missing(host, PbsError.UNKNOWN_NODE))
                        .toList());
    }

    static String hostOf(Status vnode) {
        return vnode.get(HOST).orElse(vnode.name());
    }
}
