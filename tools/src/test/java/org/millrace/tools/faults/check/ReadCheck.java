package org.millrace.tools.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.tools.faults.check.History.Entry;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Read;
import org.millrace.tools.faults.check.History.Request;
import org.millrace.tools.faults.check.History.Sight;
import org.millrace.tools.faults.check.Violation.Kind;

/**
 * A job only moves forward. A read, at any server, shows it at least as far on as every answer that was complete when
 * the read began.
 */
final class ReadCheck {
    private static final int ABSENT = -1;
    private static final int HELD = 0;
    private static final int WAITING = 1;
    private static final int OVER = Integer.MAX_VALUE;

    /** From this time on, some client knew that the job had come so far. */
    private record Knowledge(long since, long job, int progress, String source) {}

    private final Map<Long, Knowledge> known = new HashMap<>();
    private final Map<Long, Long> finishedAt = new HashMap<>();
    private final List<Violation> found = new ArrayList<>();

    private ReadCheck() {}

    static List<Violation> violations(History history) {
        ReadCheck check = new ReadCheck();
        for (Entry entry : history.log()) {
            if (entry.fact() instanceof Finished end) {
                check.finishedAt.putIfAbsent(end.job(), entry.at());
            }
        }
        Queue<Knowledge> news = new PriorityQueue<>(Comparator.comparingLong(Knowledge::since));
        history.requests().stream()
                .filter(Request::isAcknowledged)
                .map(ReadCheck::knowledgeFrom)
                .forEach(news::add);
        for (Read read : history.reads().stream()
                .sorted(Comparator.comparingLong(Read::began))
                .toList()) {
            while (!news.isEmpty() && news.peek().since() < read.began()) {
                check.learn(news.remove());
            }
            for (Sight sight : check.sightsOf(read)) {
                news.add(check.judge(read, sight));
            }
        }
        return check.found;
    }

    private static Knowledge knowledgeFrom(Request request) {
        int progress = switch (request.verb()) {
            case SUBMIT_HELD -> HELD;
            case SUBMIT, RELEASE -> WAITING;
            case DELETE -> OVER;
        };
        return new Knowledge(request.ended(), request.job(), progress, "the answer to its " + request.verb());
    }

    private void learn(Knowledge news) {
        known.merge(news.job(), news, (old, fresh) -> fresh.progress() > old.progress() ? fresh : old);
    }

    /** By leaving out a job that is known to exist, a listing says that it has finished. */
    private List<Sight> sightsOf(Read read) {
        if (!read.listing()) {
            return read.sights();
        }
        Set<Long> listed = read.sights().stream().map(Sight::job).collect(Collectors.toSet());
        if (listed.size() < read.sights().size()) {
            found.add(Violation.of(Kind.WRONG_LISTING, "%s listed a job twice at %d", read.server(), read.began()));
        }
        List<Sight> sights = new ArrayList<>(read.sights());
        for (Knowledge job : known.values()) {
            if (job.progress() == ABSENT || job.progress() == OVER || listed.contains(job.job())) {
                continue;
            }
            if (finishedAt.getOrDefault(job.job(), Long.MAX_VALUE) <= read.ended()) {
                sights.add(new Sight(job.job(), 'F', 0));
            } else {
                found.add(Violation.of(
                        Kind.WRONG_LISTING, "%s left out job %d at %d", read.server(), job.job(), read.began()));
            }
        }
        return sights;
    }

    private Knowledge judge(Read read, Sight sight) {
        Knowledge before = known.get(sight.job());
        if (before != null && progressOf(sight) < before.progress()) {
            found.add(Violation.of(
                    Kind.READ_BACK_IN_TIME,
                    "%s showed %s at %d, which is %d ms after %s",
                    read.server(),
                    sight,
                    read.began(),
                    read.began() - before.since(),
                    before.source()));
        }
        return new Knowledge(read.ended(), sight.job(), progressOf(sight), read.server() + " showed " + sight.state());
    }

    /** Each run is running, then exiting, then over with the job waiting again. */
    private static int progressOf(Sight sight) {
        int afterItsRuns = WAITING + 3 * sight.runs();
        return switch (sight.state()) {
            case Sight.UNKNOWN -> ABSENT;
            case 'F' -> OVER;
            case 'R' -> afterItsRuns - 2;
            case 'E' -> afterItsRuns - 1;
            case 'H' -> sight.runs() == 0 ? HELD : afterItsRuns;
            default -> afterItsRuns;
        };
    }
}
