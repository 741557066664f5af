package org.millrace.tools.pbs.status;

import java.io.PrintWriter;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.control.ThisServer;
import org.millrace.tools.pbs.status.layout.TableLine;
import org.millrace.tools.pbs.status.layout.View;

/** The table of {@code qstat -q}. */
final class QueueLimitsTable implements View {
    private static final String HEADING = """
            Queue            Memory CPU Time Walltime Node   Run   Que   Lm  State
            ---------------- ------ -------- -------- ---- ----- ----- ----  -----
            """;
    private static final int TOTALS_INDENT = 46;

    private final QstatOptions options;
    private final PrintWriter out;
    private long allRunning;
    private long allWaiting;

    private QueueLimitsTable(QstatOptions options, PrintWriter out) {
        this.options = options;
        this.out = out;
    }

    static View of(QstatOptions options, PrintWriter out, ThisServer server) {
        return View.table(
                () -> out.print("\nserver: " + server.name() + "\n\n" + HEADING), new QueueLimitsTable(options, out));
    }

    @Override
    public void add(Status queue) {
        StateCounts counts = StateCounts.of(queue, "state_count");
        long running = counts.in("Running");
        long waiting = counts.in("Queued") + counts.in("Held") + counts.in("Waiting");
        allRunning += running;
        allWaiting += waiting;
        new TableLine()
                .left(queue.name(), 16)
                .optional(queue.get("resources_max.mem").map(options::size), 6, 2)
                .optional(queue.get("resources_max.cput"), 8, 3)
                .optional(queue.get("resources_max.walltime"), 8, 3)
                .optional(queue.get("resources_max.nodect"), 4, 1)
                .right(running, 5)
                .right(waiting, 5)
                .optional(queue.get("max_running"), 4, 0)
                .right(CountTables.isOn(queue, "enabled") ? "E" : "D", 3)
                .right(CountTables.isOn(queue, "started") ? "R" : "S", 1)
                .printTo(out);
    }

    @Override
    public void finish() {
        new TableLine().pad(TOTALS_INDENT).words("----- -----").printTo(out);
        new TableLine()
                .pad(TOTALS_INDENT)
                .right(allRunning, 5)
                .right(allWaiting, 5)
                .printTo(out);
    }
}
