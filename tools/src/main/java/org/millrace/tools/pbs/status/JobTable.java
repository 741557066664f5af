package org.millrace.tools.pbs.status;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.resource.Durations;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.pbs.status.layout.TableLine;
import org.millrace.tools.pbs.status.layout.View;

/** The table of plain {@code qstat}. */
final class JobTable {
    private static final String HEADING = """
            Job id            Name             User              Time Use S Queue
            ----------------  ---------------- ----------------  -------- - -----
            """;
    private static final String WIDE_HEADING = """
            Job id                         Name            User             Time Use S Queue
            -----------------------------  --------------- ---------------  -------- - ---------------
            """;

    private JobTable() {}

    static List<String> attributes(QstatOptions options) {
        List<String> attributes =
                new ArrayList<>(List.of("Job_Name", "Job_Owner", "resources_used", "job_state", "queue"));
        if (options.hasAny("p")) {
            attributes.addAll(List.of("Resource_List", "array_state_count"));
        }
        return attributes;
    }

    static View of(QstatOptions options, PrintWriter out, ThisServer server) {
        boolean wide = options.hasAny("w");
        boolean progress = options.hasAny("p");
        String heading = wide ? WIDE_HEADING : HEADING;
        return View.table(
                () -> {
                    server.comment().ifPresent(comment -> out.println(Printable.line(comment)));
                    out.print(progress ? heading.replace("Time Use", " % done ") : heading);
                },
                job -> row(job, wide, progress).printTo(out));
    }

    static String owner(Status job) {
        String owner = job.get("Job_Owner").orElse("");
        int host = owner.lastIndexOf('@');
        return host < 0 ? owner : owner.substring(0, host);
    }

    private static TableLine row(Status job, boolean wide, boolean progress) {
        int width = wide ? 15 : 16;
        TableLine row = new TableLine()
                .left(job.name(), wide ? 30 : 17)
                .cut(job.get("Job_Name").orElse(""), width)
                .cut(owner(job), width)
                .pad(1);
        if (progress) {
            row.right(percentDone(job).map(String::valueOf).orElse(""), 7).pad(1);
        } else {
            row.right(job.get("resources_used.cput").orElse("0"), 8);
        }
        return row.left(job.get("job_state").orElse(""), 1).cut(job.get("queue").orElse(""), width);
    }

    /** The share of an array's subjobs that have ended, or of a job's time limit that it has used. */
    private static Optional<Long> percentDone(Status job) {
        String state = job.get("job_state").orElse("");
        if ("QTW".contains(state)) {
            return Optional.empty();
        }
        if (state.equals("X")) {
            return Optional.of(100L);
        }
        if (job.get("array_state_count").isPresent()) {
            StateCounts counts = StateCounts.of(job, "array_state_count");
            return percent(counts.in("Expired"), counts.total());
        }
        return Stream.of("cput", "walltime")
                .flatMap(time ->
                        percent(seconds(job, "resources_used." + time), seconds(job, "Resource_List." + time)).stream())
                .max(Comparator.naturalOrder());
    }

    private static long seconds(Status job, String attribute) {
        return job.get(attribute).flatMap(Durations::parse).orElse(0L);
    }

    private static Optional<Long> percent(long part, long whole) {
        return whole == 0 ? Optional.empty() : Optional.of(100 * part / whole);
    }
}
