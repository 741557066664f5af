package org.millrace.scheduler.backfill;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.calendar.Span;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.dynamic.DynamicGate;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.policy.SchedulingPolicy;

/**
 * Run limits and pools at later times. Only this partition's jobs are counted. What a script counts cannot be foreseen,
 * so it is taken to stay as it is, and what top jobs need of it is lent to nobody.
 */
final class FutureLimits {
    private final SchedulingPolicy policy;
    private final Ledger ledger;
    private final Calendar calendar;

    private final DynamicGate dynamic;

    FutureLimits(SchedulingPolicy policy, DynamicGate dynamic, Calendar calendar) {
        this.dynamic = dynamic;
        this.policy = policy;
        this.ledger = calendar.ledger();
        this.calendar = calendar;
    }

    /** Whether it would pass with nothing running. */
    boolean everAllow(Contender contender) {
        return policy.check(contender.applicant(), new RunningTotals()).isEmpty()
                && dynamic.check(contender.applicant()).isEmpty();
    }

    /** Whether it passes at that time, and so does each promised job that starts while it runs. */
    boolean allow(Contender contender, Instant start, List<Promise> promises) {
        Span span = contender.from(start);
        return dynamic.allowsAfter(contender.applicant(), others(promises.stream(), contender))
                && passes(contender, start, planned(promises, start, contender))
                && promises.stream()
                        .filter(promise -> span.contains(promise.start()))
                        .allMatch(promise -> {
                            List<RunningTotals.Change> changes =
                                    planned(promises, promise.start(), promise.contender());
                            changes.add(starting(contender));
                            return passes(promise.contender(), promise.start(), changes);
                        });
    }

    /** Most requests pass even if nothing ends, which saves going through the ledger. */
    private boolean passes(Contender contender, Instant time, List<RunningTotals.Change> changes) {
        if (policy.check(contender.applicant(), ledger.running().after(changes)).isEmpty()) {
            return true;
        }
        Stream<RunningTotals.Change> ended = ledger.entries().stream()
                .filter(entry -> !calendar.endOf(entry).isAfter(time))
                .map(entry -> RunningTotals.Change.ending(entry.holding()));
        return policy.check(
                        contender.applicant(),
                        ledger.running()
                                .after(Stream.concat(changes.stream(), ended).toList()))
                .isEmpty();
    }

    private static List<RunningTotals.Change> planned(List<Promise> promises, Instant time, Contender except) {
        return others(
                promises.stream().filter(promise -> promise.booking().span().contains(time)), except);
    }

    private static List<RunningTotals.Change> others(Stream<Promise> promises, Contender except) {
        return promises.map(Promise::contender)
                .filter(contender -> !contender.job().equals(except.job()))
                .map(FutureLimits::starting)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static RunningTotals.Change starting(Contender contender) {
        return new RunningTotals.Change(
                contender.applicant().holder(), contender.applicant().amounts(), 1);
    }
}
