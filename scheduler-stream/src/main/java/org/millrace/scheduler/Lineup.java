package org.millrace.scheduler;

import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.backlog.RequestClasses;
import org.millrace.schemas.scheduler.Turn;

/** The order of a pass: the queues' classes, merged. A class that starts a job comes again at its next one's turn. */
final class Lineup {
    private final RequestClasses classes;

    /** The next class of each queue. Only the queue being served changes meanwhile, and it is not in here. */
    private final PriorityQueue<RequestClass> fronts;

    private @Nullable Turn last;

    Lineup(RequestClasses classes, Comparator<Turn> order) {
        this.classes = classes;
        fronts = new PriorityQueue<>(Comparator.comparing(RequestClass::head, order));
        fronts.addAll(classes.firstOfEachQueue());
    }

    Optional<RequestClass> next() {
        if (last != null) {
            classes.nextInQueue(last).ifPresent(fronts::add);
        }
        RequestClass next = fronts.poll();
        last = next == null ? null : next.head();
        return Optional.ofNullable(next);
    }
}
