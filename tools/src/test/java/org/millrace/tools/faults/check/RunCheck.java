package org.millrace.tools.faults.check;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.millrace.tools.faults.check.History.Began;
import org.millrace.tools.faults.check.History.Crashed;
import org.millrace.tools.faults.check.History.Created;
import org.millrace.tools.faults.check.History.Ended;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Mark;
import org.millrace.tools.faults.check.History.Started;
import org.millrace.tools.faults.check.Violation.Kind;

/** Scripts ran as the log says: once a run, on that node, to that end, and again only after their node crashed. */
final class RunCheck {
    private final History history;
    private final Map<Long, List<Started>> starts;
    private final List<Violation> found = new ArrayList<>();

    private RunCheck(History history) {
        this.history = history;
        starts = history.facts(Started.class).stream().collect(groupingBy(Started::job));
    }

    static List<Violation> violations(History history) {
        RunCheck check = new RunCheck(history);
        check.checkLoggedStarts();
        check.checkScriptStarts();
        check.checkEnds();
        return check.found;
    }

    private void checkLoggedStarts() {
        starts.values().stream()
                .filter(runs -> runs.stream().map(Started::run).distinct().count() < runs.size())
                .forEach(runs -> found.add(Violation.of(Kind.STARTED_TWICE, "the log has %s", runs)));
    }

    private void checkScriptStarts() {
        Map<Long, Began> latest = new HashMap<>();
        Set<Began> crashedSince = new HashSet<>();
        for (Mark mark : history.marks()) {
            if (mark instanceof Crashed crash) {
                latest.values().stream()
                        .filter(run -> run.node().equals(crash.node()))
                        .forEach(crashedSince::add);
            } else if (mark instanceof Began run) {
                Began earlier = latest.put(run.job(), run);
                if (earlier != null && (run.run() <= earlier.run() || !crashedSince.contains(earlier))) {
                    found.add(Violation.of(Kind.STARTED_TWICE, "%s came after %s", run, earlier));
                }
                if (!startsOf(run.job()).contains(new Started(run.job(), run.run(), run.node(), run.cpus()))) {
                    found.add(Violation.of(Kind.UNWANTED_JOB, "the log has no start for %s", run));
                }
            }
        }
    }

    private void checkEnds() {
        Set<Ended> recorded = Set.copyOf(history.marks(Ended.class));
        Map<Long, List<Finished>> ends = history.facts(Finished.class).stream().collect(groupingBy(Finished::job));
        for (Created job : history.facts(Created.class)) {
            List<Finished> own = ends.getOrDefault(job.job(), List.of());
            if (own.isEmpty()) {
                found.add(Violation.of(Kind.LOST_JOB, "%s never finished", job));
            } else if (own.size() > 1) {
                found.add(Violation.of(Kind.WRONG_END, "the log has %s", own));
            } else if (own.get(0).cause().equals("EXITED") && !isRecorded(own.get(0), recorded)) {
                found.add(Violation.of(Kind.WRONG_END, "the last script did not record %s", own.get(0)));
            }
        }
    }

    private boolean isRecorded(Finished end, Set<Ended> recorded) {
        List<Started> runs = startsOf(end.job());
        if (runs.isEmpty() || end.exitStatus() == null) {
            return false;
        }
        Started last = runs.get(runs.size() - 1);
        return recorded.contains(new Ended(last.node(), end.job(), last.run(), end.exitStatus()));
    }

    private List<Started> startsOf(long job) {
        return starts.getOrDefault(job, List.of());
    }
}
