package org.millrace.tools.pbs.status;

import java.io.PrintWriter;
import java.util.List;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.layout.TableLine;
import org.millrace.tools.pbs.status.layout.View;

/** The tables of {@code qstat -Q} and {@code qstat -B}, which count jobs by state. */
final class CountTables {
    private static final List<String> STATES = List.of("Queued", "Running", "Held", "Waiting", "Transit", "Exiting");
    private static final String QUEUE_HEADING = """
            Queue              Max   Tot Ena Str   Que   Run   Hld   Wat   Trn   Ext Type
            ---------------- ----- ----- --- --- ----- ----- ----- ----- ----- ----- ----
            """;
    private static final String SERVER_HEADING = """
            Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext Status
            ---------------- ----- ----- ----- ----- ----- ----- ----- ----- -----------
            """;

    private CountTables() {}

    static View queues(PrintWriter out) {
        return View.table(() -> out.print(QUEUE_HEADING), queue -> {
            TableLine row = totals(queue)
                    .right(isOn(queue, "enabled") ? "yes" : "no", 3)
                    .right(isOn(queue, "started") ? "yes" : "no", 3);
            withStates(row, queue).cut(queue.get("queue_type").orElse(""), 4).printTo(out);
        });
    }

    static View servers(PrintWriter out) {
        return View.table(
                () -> out.print(SERVER_HEADING),
                server -> withStates(totals(server), server)
                        .left(server.get("server_state").orElse(""), 10)
                        .printTo(out));
    }

    static boolean isOn(Status queue, String attribute) {
        return queue.get(attribute).filter("True"::equalsIgnoreCase).isPresent();
    }

    private static TableLine totals(Status object) {
        return new TableLine()
                .left(object.name(), 16)
                .right(object.get("max_running").orElse("0"), 5)
                .right(object.get("total_jobs").orElse("0"), 5);
    }

    private static TableLine withStates(TableLine row, Status object) {
        StateCounts counts = StateCounts.of(object, "state_count");
        STATES.forEach(state -> row.right(counts.in(state), 5));
        return row;
    }
}
