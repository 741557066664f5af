package org.millrace.scheduler.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.scheduler.backlog.Backlog;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Turn;

/**
 * A heap that holds one turn of each class, so its cost does not grow with the number of equal jobs. A start can only
 * move others back, so a turn's standing is looked at again only when it has come to the top.
 */
final class SortedLineup implements Lineup {
    /** @param starts how many the pass had made when the standing was worked out */
    private record Entry(Standing standing, Turn turn, RequestClass waiting, Applicant request, int starts) {}

    private final Backlog backlog;
    private final SchedulingPolicy policy;
    private final List<Criterion> criteria;
    private final PriorityQueue<Entry> heap =
            new PriorityQueue<>(Comparator.comparing(Entry::standing).thenComparing(Entry::turn, Turn.BY_RANK));
    /** For jobs with several requests, the standings worked out since the last start. */
    private final Map<JobId, List<Standing>> standings = new HashMap<>();

    private @Nullable Entry current;
    private int starts;

    SortedLineup(Backlog backlog, SchedulingPolicy policy, List<Criterion> criteria) {
        this.backlog = backlog;
        this.policy = policy;
        this.criteria = criteria;
        backlog.classes().page(null, Integer.MAX_VALUE).forEach(waiting -> add(waiting, waiting.head()));
    }

    @Override
    public Optional<RequestClass> next() {
        current = heap.poll();
        while (current != null && current.starts() != starts) {
            addFrom(current);
            current = heap.poll();
        }
        return Optional.ofNullable(current).map(Entry::waiting);
    }

    @Override
    public Turn turn() {
        return Objects.requireNonNull(current).turn();
    }

    @Override
    public void served() {
        Entry served = Objects.requireNonNull(current);
        starts++;
        standings.clear();
        criteria.forEach(criterion -> criterion.started(served.request()));
        addFrom(served);
    }

    @Override
    public void passOver() {
        RequestClass waiting = Objects.requireNonNull(current).waiting();
        waiting.memberAfter(turn()).ifPresent(member -> add(waiting, member));
    }

    /** Adds the same turn again, or its class's next one if that job has started meanwhile. */
    private void addFrom(Entry earlier) {
        earlier.waiting().memberFrom(earlier.turn()).ifPresent(member -> add(earlier.waiting(), member));
    }

    private void add(RequestClass waiting, Turn turn) {
        if (waiting.isDeferred()) {
            return;
        }
        Candidate job = backlog.candidate(turn);
        Applicant request = policy.applicant(job, turn.request());
        Standing standing =
                turn.request() == 0 ? new Standing(criteria, job, request) : standingOf(job, turn.request());
        heap.add(new Entry(standing, turn, waiting, request, starts));
    }

    /** A request stands no better than the earlier eligible ones of its job, so they are always tried as written. */
    private Standing standingOf(Candidate job, int request) {
        List<Standing> worst = standings.computeIfAbsent(
                job.job(), first -> new ArrayList<>(List.of(new Standing(criteria, job, policy.applicant(job, 0)))));
        for (int next = worst.size(); next <= request; next++) {
            Standing earlier = worst.get(next - 1);
            Standing own = backlog.classesOf(job.job()).get(next).isDeferred()
                    ? earlier
                    : new Standing(criteria, job, policy.applicant(job, next));
            worst.add(own.compareTo(earlier) > 0 ? own : earlier);
        }
        return worst.get(request);
    }
}
