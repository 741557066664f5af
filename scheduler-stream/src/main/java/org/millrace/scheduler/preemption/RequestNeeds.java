package org.millrace.scheduler.preemption;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.millrace.model.calendar.Span;
import org.millrace.model.request.Request;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.scheduler.supply.AsItIs;

/** What one request of a waiting job needs of a clearing. It preempts only where it needs no provisioning. */
final class RequestNeeds implements VictimSearch.Needs {
    private final Contender contender;
    private final Request request;
    private final SchedulingPolicy policy;
    private final Calendar calendar;
    private final List<Booking> promised;
    private final Span span;
    private final boolean allowedAnyway;

    /** @param promised to the top jobs that go before it */
    RequestNeeds(Contender contender, SchedulingPolicy policy, Calendar calendar, List<Booking> promised) {
        this.contender = contender;
        this.request = contender.candidate().requests().get(contender.index());
        this.policy = policy;
        this.calendar = calendar;
        this.promised = promised;
        span = Span.lasting(calendar.now(), contender.length());
        allowedAnyway = isAllowed(calendar.ledger().running(), resource -> 0);
    }

    /** Whether it could start on an idle cluster. */
    boolean areEverMet() {
        return policy.check(contender.applicant(), new RunningTotals()).isEmpty()
                && calendar.placer()
                        .pick(queue(), request, new AsItIs(calendar.placer().capacity()))
                        .isPresent();
    }

    @Override
    public boolean areAllowedIn(Clearing clearing) {
        return allowedAnyway || isAllowed(clearing.running(List.of()), clearing::freed);
    }

    @Override
    public Optional<List<Pick>> vnodesIn(Clearing clearing) {
        return calendar.placer()
                .pick(queue(), request, new AsItIs(calendar.throughout(clearing.vacancy(), span, promised)));
    }

    private boolean isAllowed(RunningTotals running, ToLongFunction<String> freed) {
        Map<String, Long> unmet = new TreeMap<>(contender.applicant().amounts());
        unmet.replaceAll((resource, amount) -> amount - freed.applyAsLong(resource));
        return policy.check(contender.applicant(), running).isEmpty() && calendar.leavesReservedPools(unmet, span);
    }

    private String queue() {
        return contender.candidate().holder().queue();
    }
}
