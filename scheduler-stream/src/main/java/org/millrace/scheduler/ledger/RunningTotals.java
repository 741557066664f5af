package org.millrace.scheduler.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Holding;

/** The jobs and resources that a ledger holds for each user, group and project, in each queue and in all. */
public final class RunningTotals {

    /** @param queue empty for all queues together */
    public record Account(String queue, Scope scope, String name) {
        public static Account overall(String queue) {
            return new Account(queue, Scope.OVERALL, EntityLimits.ALL);
        }
    }

    private static final List<Scope> SCOPES = List.of(Scope.values());

    /** A job that is imagined to start, or with a sign of -1 to end. */
    public record Change(Tally.Holder holder, Map<String, Long> amounts, int sign) {
        private boolean countsFor(Account account) {
            return (account.queue().isEmpty() || account.queue().equals(holder.queue()))
                    && account.name().equals(account.scope().nameOf(holder.user(), holder.group(), holder.project()));
        }
    }

    private final Map<Account, Long> jobs;
    private final Map<Account, Map<String, Long>> amounts;
    private final List<Change> changes;

    public RunningTotals() {
        this(new HashMap<>(), new HashMap<>(), List.of());
    }

    private RunningTotals(Map<Account, Long> jobs, Map<Account, Map<String, Long>> amounts, List<Change> changes) {
        this.jobs = jobs;
        this.amounts = amounts;
        this.changes = changes;
    }

    /** A view of the ledger's totals as they would be after these changes. */
    public RunningTotals after(List<Change> imagined) {
        return new RunningTotals(jobs, amounts, imagined);
    }

    public long jobs(Account account) {
        return jobs.getOrDefault(account, 0L) + changed(account, change -> 1);
    }

    public long amount(Account account, String resource) {
        return amounts.getOrDefault(account, Map.of()).getOrDefault(resource, 0L)
                + changed(account, change -> change.amounts().getOrDefault(resource, 0L));
    }

    private long changed(Account account, ToLongFunction<Change> size) {
        long sum = 0;
        for (Change change : changes) {
            sum += change.countsFor(account) ? change.sign() * size.applyAsLong(change) : 0;
        }
        return sum;
    }

    SortedMap<String, Long> amounts(Account account) {
        return new TreeMap<>(amounts.getOrDefault(account, Map.of()));
    }

    void count(Holding holding, int sign) {
        Tally.Holder holder = holding.holder();
        for (Scope scope : SCOPES) {
            String name = scope.nameOf(holder.user(), holder.group(), holder.project());
            count(new Account("", scope, name), holding, sign);
            count(new Account(holder.queue(), scope, name), holding, sign);
        }
    }

    private void count(Account account, Holding holding, int sign) {
        Counts.add(jobs, account, sign);
        if (jobs.containsKey(account)) {
            Map<String, Long> sums = amounts.computeIfAbsent(account, first -> new HashMap<>());
            holding.amounts().forEach((resource, amount) -> Counts.add(sums, resource, sign * amount));
        } else {
            amounts.remove(account);
        }
    }
}
