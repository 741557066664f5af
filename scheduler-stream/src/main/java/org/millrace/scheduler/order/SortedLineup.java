package org.millrace.scheduler.order;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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

    /** A request stands no better than the earlier ones of its job, so they are always tried as written. */
    private void add(RequestClass waiting, Turn turn) {
        Candidate job = backlog.candidate(turn);
        Standing worst = IntStream.rangeClosed(0, turn.request())
                .mapToObj(request -> new Standing(criteria, job, policy.applicant(job, request)))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        heap.add(new Entry(worst, turn, waiting, policy.applicant(job, turn.request()), starts));
    }
}
