package org.millrace.scheduler.order;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.backlog.RequestClasses;
import org.millrace.schemas.scheduler.Turn;

/** For an order that keeps each queue in rank order: merges the queues, and looks only at the classes that come. */
final class RankLineup implements Lineup {
    private final RequestClasses classes;

    /** The next class of each queue. Only the queue being served changes meanwhile, and it is not in here. */
    private final PriorityQueue<RequestClass> fronts;

    /** Classes that come again, at the turn of a member other than their first. */
    private final NavigableMap<Turn, RequestClass> passedOver;

    private final Comparator<Turn> order;
    private @Nullable Turn last;
    private Map.@Nullable Entry<Turn, RequestClass> current;

    RankLineup(RequestClasses classes, Comparator<Turn> order) {
        this.classes = classes;
        this.order = order;
        passedOver = new TreeMap<>(order);
        fronts = new PriorityQueue<>(Comparator.comparing(RequestClass::head, order));
        fronts.addAll(classes.firstOfEachQueue());
    }

    @Override
    public Optional<RequestClass> next() {
        if (last != null) {
            classes.nextInQueue(last).ifPresent(fronts::add);
        }
        dropStale();
        RequestClass front = fronts.peek();
        if (front != null && (passedOver.isEmpty() || order.compare(front.head(), passedOver.firstKey()) < 0)) {
            last = front.head();
            current = Map.entry(last, fronts.remove());
        } else {
            last = null;
            current = passedOver.pollFirstEntry();
        }
        return Optional.ofNullable(current).map(Map.Entry::getValue);
    }

    /** A job that starts leaves the classes of all its requests, which may make the next member their first. */
    private void dropStale() {
        while (!passedOver.isEmpty()) {
            Map.Entry<Turn, RequestClass> first = passedOver.firstEntry();
            RequestClass waiting = first.getValue();
            Optional<Turn> member = waiting.memberFrom(first.getKey()).filter(turn -> !turn.equals(waiting.head()));
            if (member.equals(Optional.of(first.getKey()))) {
                return;
            }
            passedOver.remove(first.getKey());
            member.ifPresent(turn -> passedOver.put(turn, waiting));
        }
    }

    @Override
    public Turn turn() {
        return Objects.requireNonNull(current).getKey();
    }

    @Override
    public void served() {
        // The next member is found in its queue, like any other class.
    }

    @Override
    public void passOver() {
        RequestClass waiting = Objects.requireNonNull(current).getValue();
        waiting.memberAfter(turn()).ifPresent(member -> passedOver.put(member, waiting));
    }
}
