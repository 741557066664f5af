package org.millrace.tools.pbs.status.node;

import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.DistinctView;
import org.millrace.tools.pbs.status.layout.DsvView;
import org.millrace.tools.pbs.status.layout.Format;
import org.millrace.tools.pbs.status.layout.JsonView;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.status.layout.TableLine;
import org.millrace.tools.pbs.status.layout.Values;
import org.millrace.tools.pbs.status.layout.View;

/** The layouts of pbsnodes. */
final class NodeViews {
    private final Arguments arguments;
    private final Caller caller;
    private final Ifl pbs;
    private final ThisServer server;

    NodeViews(Arguments arguments, Caller caller, Ifl pbs, ThisServer server) {
        this.arguments = arguments;
        this.caller = caller;
        this.pbs = pbs;
        this.server = server;
    }

    View choose(Format format) {
        if (arguments.has("l")) {
            return this::printIfUnusable;
        }
        if (arguments.has("S")) {
            return summary(format);
        }
        return switch (format) {
            case DEFAULT -> this::printInFull;
            case DSV -> mapped(node -> withJobs(node, jobs -> jobs.replace(" ", "")), dsv("Name="));
            case JSON -> mapped(node -> withJobs(node, jobs -> String.join(",", NodeSummary.jobIds(jobs))), json());
        };
    }

    private View summary(Format format) {
        boolean whole = arguments.has("L");
        NodeSummary summary = arguments.has("j")
                ? NodeSummary.ofJobs(whole, suspendedJobs(), format == Format.DEFAULT)
                : NodeSummary.ofHardware(whole);
        PrintWriter out = caller.out();
        return switch (format) {
            case DEFAULT ->
                View.table(
                        () -> out.print(summary.heading()),
                        node -> summary.row(node).printTo(out));
            case DSV -> mapped(node -> summary.fields(node, NodeSummary.Column::dsvName), dsv("vnode="));
            case JSON -> mapped(node -> summary.fields(node, NodeSummary.Column::jsonName), json());
        };
    }

    private List<Status> suspendedJobs() {
        return pbs.query(Query.all(ObjectKind.JOB)
                        .where(Criterion.is("job_state", "SU"))
                        .with(Query.Option.SUBJOBS)
                        .showing(List.of("exec_host", "exec_vnode")))
                .orThrow();
    }

    private void printIfUnusable(Status node) {
        String state = node.get("state").orElse("");
        if (state.contains("down") || state.contains("offline")) {
            new TableLine()
                    .left(node.name(), 20)
                    .words(state)
                    .words(node.get("comment").orElse(""))
                    .printTo(caller.out());
        }
    }

    private void printInFull(Status node) {
        StringBuilder text = new StringBuilder(node.name()).append('\n');
        for (Attribute attribute : node.attributes()) {
            String value = Printable.line(Values.dated(attribute, caller.zone()).value());
            text.append("     ")
                    .append(attribute.name())
                    .append(" = ")
                    .append(value)
                    .append('\n');
        }
        caller.out().append(text.append('\n'));
    }

    private View dsv(String label) {
        return new DsvView(caller.out(), label, Format.delimiter(arguments));
    }

    private View json() {
        return DistinctView.ofOperands(
                arguments.allOperands(), new JsonView(caller, server.name(), "nodes", Set.of("jobs")));
    }

    private static Status withJobs(Status node, UnaryOperator<String> rewrite) {
        return new Status(
                node.name(),
                node.attributes().stream()
                        .map(attribute -> attribute.name().equals("jobs")
                                ? new Attribute("jobs", rewrite.apply(attribute.value()), attribute.type())
                                : attribute)
                        .toList());
    }

    private static View mapped(UnaryOperator<Status> change, View view) {
        return new View() {
            @Override
            public void add(Status node) {
                view.add(change.apply(node));
            }

            @Override
            public void finish() {
                view.finish();
            }
        };
    }
}
