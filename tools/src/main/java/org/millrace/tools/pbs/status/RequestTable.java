package org.millrace.tools.pbs.status;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.status.layout.TableLine;
import org.millrace.tools.pbs.status.layout.View;

/** The table of {@code qstat -a} and its relatives, which shows what each job asked for. */
final class RequestTable implements View {
    private static final int NODE_LINE_WIDTH = 77;
    private static final Pattern HOST_DOMAIN = Pattern.compile("(?<=^|\\+)(?![\\d.]+/)([^./+]+)\\.[^/+]*");

    private record Widths(int id, int user, int queue, int name, int session, int nodes, int tasks, int comment) {
        static final Widths NARROW = new Widths(15, 8, 8, 10, 6, 3, 3, 74);
        static final Widths WIDE = new Widths(30, 15, 15, 15, 8, 4, 5, 114);
    }

    private final QstatOptions options;
    private final Caller caller;
    private final PrintWriter out;
    private final Widths widths;

    private RequestTable(QstatOptions options, Caller caller) {
        this.options = options;
        this.caller = caller;
        this.out = caller.out();
        this.widths = options.hasAny("w") ? Widths.WIDE : Widths.NARROW;
    }

    static List<String> attributes(QstatOptions options) {
        List<String> attributes = new ArrayList<>(JobTable.attributes(options));
        attributes.addAll(List.of("Resource_List", "session_id"));
        if (options.hasAny("n")) {
            attributes.add("exec_host");
        }
        if (options.hasAny("s")) {
            attributes.add("comment");
        }
        if (options.hasAny("T")) {
            attributes.add("stime");
            attributes.add(StartTimes.ESTIMATE);
        }
        return attributes;
    }

    static View of(QstatOptions options, Caller caller, ThisServer server) {
        RequestTable table = new RequestTable(options, caller);
        return View.table(() -> table.printHeading(server), table);
    }

    private void printHeading(ThisServer server) {
        out.print("\n" + server.name() + ": " + Printable.line(server.comment().orElse("")) + "\n");
        List<String> titles = List.of("Job ID", "Username", "Queue", "Jobname", "SessID", "NDS", "TSK");
        List<Integer> sizes = List.of(
                widths.id(),
                widths.user(),
                widths.queue(),
                widths.name(),
                widths.session(),
                widths.nodes(),
                widths.tasks());
        StringBuilder names = new StringBuilder();
        StringBuilder rule = new StringBuilder();
        for (int i = 0; i < titles.size(); i++) {
            names.append(titles.get(i))
                    .append(" ".repeat(sizes.get(i) + 1 - titles.get(i).length()));
            rule.append("-".repeat(sizes.get(i))).append(' ');
        }
        String indent = " ".repeat(names.length());
        if (options.hasAny("T")) {
            out.println(indent + "               Est");
        }
        out.println(indent + "Req'd  Req'd   " + (options.hasAny("T") ? "Start" : "Elap"));
        out.println(names + "Memory Time  S Time");
        out.println(rule + "------ ----- - -----");
    }

    @Override
    public void add(Status job) {
        TableLine row = row(job);
        List<String> notes = new ArrayList<>();
        if (options.hasAny("n")) {
            notes.addAll(nodeLines(job.get("exec_host").orElse(" -- ")));
        }
        if (options.hasAny("s")) {
            notes.add(shortened(Printable.line(job.get("comment").orElse(" -- "))));
        }
        if (options.hasAny("1")) {
            notes.forEach(row::words);
            notes.clear();
        }
        row.printTo(out);
        notes.forEach(note -> out.println("   " + note));
    }

    private TableLine row(Status job) {
        String time = job.get("Resource_List.cput").isPresent() ? "cput" : "walltime";
        TableLine row = new TableLine()
                .left(job.name(), widths.id())
                .cut(JobTable.owner(job), widths.user())
                .cut(job.get("queue").orElse(""), widths.queue())
                .cut(job.get("Job_Name").orElse(""), widths.name())
                .optional(job.get("session_id"), widths.session(), 1)
                .optional(job.get("Resource_List.nodect"), widths.nodes(), 1)
                .optional(job.get("Resource_List.ncpus").filter(ncpus -> !ncpus.equals("0")), widths.tasks(), 1)
                .optional(job.get("Resource_List.mem").map(options::size), 6, 1)
                .optional(hoursAndMinutes(job, "Resource_List." + time), 5, 1)
                .left(job.get("job_state").orElse(""), 1);
        return options.hasAny("T")
                ? row.right(StartTimes.estimate(job, caller.now().atZone(caller.zone())), 5)
                : row.optional(hoursAndMinutes(job, "resources_used." + time), 5, 1);
    }

    private static Optional<String> hoursAndMinutes(Status job, String attribute) {
        return job.get(attribute).map(time -> time.substring(0, Math.max(0, time.lastIndexOf(':'))));
    }

    private List<String> nodeLines(String execHost) {
        String hosts = HOST_DOMAIN.matcher(execHost).replaceAll("$1");
        if (options.hasAny("1")) {
            return List.of(hosts);
        }
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (String host : hosts.split("(?<=\\+)", -1)) {
            if (!line.isEmpty() && line.length() + host.length() > NODE_LINE_WIDTH) {
                lines.add(line.toString());
                line.setLength(0);
            }
            line.append(host);
        }
        lines.add(line.toString());
        return lines;
    }

    private String shortened(String comment) {
        return comment.codePointCount(0, comment.length()) <= widths.comment()
                ? comment
                : comment.substring(0, comment.offsetByCodePoints(0, widths.comment() - 4)) + "...";
    }
}
