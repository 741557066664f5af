package org.millrace.scheduler.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.millrace.scheduler.backlog.Backlog;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Turn;

/** Where jobs would stand if a pass began now. A job stands where its first request does. */
public final class Ranking {
    /** Those members of a class that go before some job. */
    public record Ahead(RequestClass waiting, List<Turn> turns) {}

    /** @param others how many other jobs wait, ahead of it or behind */
    public record Position(List<Ahead> ahead, int others) {
        public int jobsAhead() {
            return ahead.stream().mapToInt(each -> each.turns().size()).sum();
        }
    }

    private record Place(Standing standing, Turn turn) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            int byStanding = standing.compareTo(other.standing);
            return byStanding != 0 ? byStanding : Turn.BY_RANK.compare(turn, other.turn);
        }
    }

    private final Backlog backlog;
    private final SchedulingPolicy policy;
    private final List<Criterion> criteria;

    Ranking(Backlog backlog, SchedulingPolicy policy, List<Criterion> criteria) {
        this.backlog = backlog;
        this.policy = policy;
        this.criteria = criteria;
    }

    public Comparator<Candidate> order() {
        return Comparator.comparing(this::placeOf);
    }

    /** The job need not be among those that wait. Other queues count only if they are started. */
    public Position positionOf(Candidate job) {
        Place own = placeOf(job);
        List<Ahead> ahead = new ArrayList<>();
        int waiting = 0;
        for (RequestClass each : backlog.classes().page(null, Integer.MAX_VALUE)) {
            String queue = each.head().queue();
            if (!policy.isStarted(queue) && !queue.equals(job.holder().queue())) {
                continue;
            }
            waiting += each.firstRequestCount();
            if (each.firstRequestCount() > 0 && isBefore(own, each.foremostFirstRequest())) {
                List<Turn> members = each.firstRequests();
                List<Turn> turns = othersThan(job, members.subList(0, countBefore(own, members)));
                if (!turns.isEmpty()) {
                    ahead.add(new Ahead(each, turns));
                }
            }
        }
        return new Position(ahead, backlog.classesOf(job.job()).isEmpty() ? waiting : waiting - 1);
    }

    /** A job that has just been changed still waits in its old place too, until its new offer arrives. */
    private List<Turn> othersThan(Candidate job, List<Turn> turns) {
        boolean isOutdated = backlog.offer(job.job())
                .filter(offer -> !offer.candidate().equals(job))
                .isPresent();
        return isOutdated
                ? turns.stream().filter(turn -> !turn.job().equals(job.job())).toList()
                : turns;
    }

    /** The members of a class never overtake each other, so halving finds the last that is ahead. */
    private int countBefore(Place own, List<Turn> turns) {
        int low = 0;
        int high = turns.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isBefore(own, turns.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isBefore(Place own, Turn other) {
        return placeOf(backlog.candidate(other)).compareTo(own) < 0;
    }

    private Place placeOf(Candidate job) {
        return new Place(
                new Standing(criteria, job, policy.applicant(job, 0)),
                backlog.grouping().sorting().turnOf(job, 0));
    }
}
