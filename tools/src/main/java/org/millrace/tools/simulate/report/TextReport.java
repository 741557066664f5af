package org.millrace.tools.simulate.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.millrace.tools.pbs.status.layout.Printable;
import org.millrace.tools.simulate.workload.Workload;

/** The comparison for a terminal. */
public final class TextReport {
    private static final int MOST_USERS = 15;

    private TextReport() {}

    public static void print(Workload workload, List<Figures> policies, PrintWriter out) {
        Tables tables = new Tables(policies);
        out.println("Simulation of " + Printable.line(Tables.describe(workload)) + "\n");
        print(tables.summary(), out);
        out.println();
        print(tables.users(MOST_USERS), out);
        if (tables.allUsers().size() > MOST_USERS) {
            out.println("... and " + (tables.allUsers().size() - MOST_USERS) + " more, whom --json and --html list");
        }
        out.println("\nWork is a user's part of all CPU time, and share their part of it while jobs were waiting.");
        tables.omissions().forEach(note -> out.println(Printable.line(note)));
    }

    private static void print(List<List<String>> rows, PrintWriter out) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> Printable.line(row.get(column)).length())
                        .max()
                        .orElseThrow())
                .toArray();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(StringUtils.rightPad(Printable.line(row.get(0)), widths[0]));
            for (int column = 1; column < widths.length; column++) {
                line.append(StringUtils.leftPad(Printable.line(row.get(column)), widths[column] + 3));
            }
            out.println(line);
        }
    }
}
