package org.millrace.scheduler.calendar;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.millrace.model.calendar.Span;
import org.millrace.model.request.Request;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.supply.AsItIs;
import org.millrace.scheduler.supply.Supply;

/**
 * Picks vnodes that are free for a job's walltime and for the time that they take to provision. That time depends on the
 * vnodes, so the span grows until it covers those that were picked for it.
 *
 * @param mayRun whether the job may start at all if it takes this longer span
 */
record ChangeAllowance(Placer placer, String queue, Request request, Predicate<Span> mayRun) {
    Optional<List<Pick>> pick(Span run, Function<Span, Supply> supply) {
        Optional<List<Pick>> picks = placer.pick(queue, request, supply.apply(run));
        if (picks.isEmpty() || !placer.asksForValues(request)) {
            return picks;
        }
        Duration allowed = Duration.ZERO;
        while (picks.isPresent()) {
            Duration needed = placer.changes(request, picks.get()).time();
            if (needed.compareTo(allowed) <= 0) {
                return picks;
            }
            allowed = needed;
            Span longer = new Span(run.from(), run.to().plus(needed));
            picks = mayRun.test(longer) ? placer.pick(queue, request, supply.apply(longer)) : Optional.empty();
        }
        return placer.pick(queue, request, new AsItIs(supply.apply(run)));
    }
}
