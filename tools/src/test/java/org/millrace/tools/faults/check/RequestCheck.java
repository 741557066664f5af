package org.millrace.tools.faults.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.millrace.tools.faults.check.History.Created;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Outcome;
import org.millrace.tools.faults.check.History.Request;
import org.millrace.tools.faults.check.History.Verb;
import org.millrace.tools.faults.check.Violation.Kind;

/** An acknowledged request took effect once, a refused one never, and one with an unknown outcome at most once. */
final class RequestCheck {
    private final History history;
    private final List<Violation> found = new ArrayList<>();

    private RequestCheck(History history) {
        this.history = history;
    }

    static List<Violation> violations(History history) {
        RequestCheck check = new RequestCheck(history);
        check.checkSubmissions();
        check.checkDeletions();
        check.checkNumbersRise();
        return check.found;
    }

    private void checkSubmissions() {
        Map<String, List<Long>> unclaimed = history.facts(Created.class).stream()
                .collect(groupingBy(Created::name, TreeMap::new, mapping(Created::job, toList())));
        for (Request request : history.requests()) {
            if (request.isSubmission()) {
                checkSubmission(request, Objects.requireNonNullElse(unclaimed.remove(request.name()), List.of()));
            }
        }
        unclaimed.forEach(
                (name, jobs) -> found.add(Violation.of(Kind.UNWANTED_JOB, "nobody submitted %s, %s", name, jobs)));
    }

    private void checkSubmission(Request request, List<Long> jobs) {
        if (jobs.size() > 1) {
            found.add(Violation.of(Kind.REPEATED_REQUEST, "%s made the jobs %s", request, jobs));
        }
        if (request.isAcknowledged() && !jobs.contains(request.job())) {
            found.add(Violation.of(Kind.LOST_JOB, "the log lacks the job of %s", request));
        }
        if (request.outcome() == Outcome.REFUSED && !jobs.isEmpty()) {
            found.add(Violation.of(Kind.UNWANTED_JOB, "%s made the jobs %s", request, jobs));
        }
    }

    /** The load deletes only jobs that it has held since their submission. */
    private void checkDeletions() {
        Set<Long> ran = history.marks(History.Began.class).stream()
                .map(History.Began::job)
                .collect(toSet());
        Set<Long> mayBeDeleted = new HashSet<>();
        for (Request request : history.requests()) {
            if (request.verb() == Verb.DELETE && request.outcome() != Outcome.REFUSED) {
                mayBeDeleted.add(request.job());
                if (request.isAcknowledged() && ran.contains(request.job())) {
                    found.add(Violation.of(Kind.UNWANTED_JOB, "the job ran in spite of %s", request));
                }
            }
        }
        for (Finished end : history.facts(Finished.class)) {
            boolean wanted =
                    end.cause().equals("EXITED") || (end.cause().equals("DELETED") && mayBeDeleted.contains(end.job()));
            if (!wanted) {
                found.add(Violation.of(Kind.LOST_JOB, "nobody asked for %s", end));
            }
        }
    }

    private void checkNumbersRise() {
        List<Request> byNumber = history.acknowledgedSubmissions().stream()
                .sorted(Comparator.comparingLong(Request::job))
                .toList();
        Request lastBegun = null;
        for (Request request : byNumber) {
            if (lastBegun != null && request.ended() < lastBegun.began()) {
                found.add(Violation.of(Kind.NUMBER_OUT_OF_ORDER, "%s came after %s", lastBegun, request));
            }
            if (lastBegun == null || request.began() > lastBegun.began()) {
                lastBegun = request;
            }
        }
    }
}
