package org.millrace.tools.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.tools.faults.check.CapacityCheck;
import org.millrace.tools.faults.check.History;
import org.millrace.tools.faults.check.History.Request;
import org.millrace.tools.faults.check.Violation;

/** Prints how much a run did, and what the checker found. */
final class Report {
    private static final int EXAMPLES = 5;

    private Report() {}

    static void printFigures(History history) {
        System.out.println("Requests: "
                + history.requests().stream()
                        .collect(groupingBy(asked -> asked.verb() + " " + asked.outcome(), TreeMap::new, counting())));
        history.requests().stream()
                .filter(asked -> !asked.isAcknowledged())
                .collect(groupingBy(Request::error, TreeMap::new, counting()))
                .forEach((error, count) -> System.out.println("  " + count + " times " + error));
        long[] waits = history.acknowledgedSubmissions().stream()
                .mapToLong(asked -> asked.ended() - asked.began())
                .sorted()
                .toArray();
        if (waits.length > 0) {
            System.out.printf(
                    "Submission: median %d ms, worst %d ms%n", waits[waits.length / 2], waits[waits.length - 1]);
        }
        System.out.printf(
                "Reads: %d. Events: %d. Starts: %d in the log, %d by scripts. Requeues: %d%n",
                history.reads().size(),
                history.log().size(),
                history.facts(History.Started.class).size(),
                history.marks(History.Began.class).size(),
                history.facts(History.Requeued.class).size());
        System.out.println(
                "Most CPUs in use, of " + history.cpusPerNode() + ": " + CapacityCheck.peaksOfScripts(history));
    }

    static void print(List<Violation> violations) {
        violations.stream()
                .collect(groupingBy(Violation::kind, TreeMap::new, Collectors.toList()))
                .forEach((kind, all) -> {
                    System.out.println(all.size() + " times " + kind + ", such as");
                    all.stream().limit(EXAMPLES).forEach(one -> System.out.println("  " + one.detail()));
                });
    }
}
