package org.millrace.scheduler.preemption;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.preemption.Method;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.ledger.Sketch;
import org.millrace.scheduler.memo.Memo;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Pause;

/** The partition as it would be once some runs had been preempted, each freeing only what its method frees. */
final class Clearing {
    /** What the runs of one holder would no longer count for. */
    private static final class Freed {
        long jobs;
        final Map<String, Long> amounts = new HashMap<>();
    }

    private final Ledger ledger;
    private final ReleaseList list;
    private final Sketch sketch;
    private final Vacancy vacancy;
    private final Memo<String, Boolean> isRetained;
    private final Map<Tally.Holder, Freed> freed = new HashMap<>();
    private final Map<Long, LedgerEntry> leftovers = new HashMap<>();

    Clearing(Ledger ledger, Capacity capacity, ReleaseList list) {
        this.ledger = ledger;
        this.list = list;
        sketch = new Sketch(ledger);
        vacancy = new Vacancy(sketch, capacity);
        isRetained = new Memo<>(list::retains);
    }

    void preempt(Target target) {
        sketch.count(target.entry(), -1);
        leftOf(target).ifPresent(left -> sketch.count(left, 1));
        tally(target, 1);
    }

    void putBack(Target target) {
        leftOf(target).ifPresent(left -> sketch.count(left, -1));
        sketch.count(target.entry(), 1);
        tally(target, -1);
    }

    Vacancy vacancy() {
        vacancy.catchUp();
        return vacancy;
    }

    /** @param more further changes, such as the start of the job that preempts */
    RunningTotals running(List<RunningTotals.Change> more) {
        List<RunningTotals.Change> changes = new ArrayList<>(more);
        freed.forEach((holder, sums) -> changes.add(new RunningTotals.Change(holder, sums.jobs, sums.amounts, -1)));
        return ledger.running().after(changes);
    }

    long freed(String resource) {
        return freed.values().stream()
                .mapToLong(sums -> sums.amounts.getOrDefault(resource, 0L))
                .sum();
    }

    private boolean retainsAny(Target target) {
        return target.method() == Method.SUSPEND && list.isSet();
    }

    private void tally(Target target, int sign) {
        Freed sums = freed.computeIfAbsent(target.holding().holder(), first -> new Freed());
        sums.jobs += sign;
        target.holding().amounts().forEach((resource, amount) -> {
            if (!(retainsAny(target) && isRetained.get(resource))) {
                sums.amounts.merge(resource, sign * amount, Long::sum);
            }
        });
        if (sums.jobs == 0) {
            freed.remove(target.holding().holder());
        }
    }

    private Optional<LedgerEntry> leftOf(Target target) {
        return retainsAny(target)
                ? Optional.of(leftovers.computeIfAbsent(target.holding().id(), first -> suspended(target.entry())))
                : Optional.empty();
    }

    private LedgerEntry suspended(LedgerEntry entry) {
        List<String> retained = new ArrayList<>(entry.holding().amounts().keySet());
        retained.removeIf(resource -> !isRetained.get(resource));
        Pause pause = new Pause(0, Cause.PREEMPTION, Pause.State.RESUMABLE, retained, entry.since(), 0, null);
        return new LedgerEntry(entry.holding().with(pause), entry.since());
    }
}
