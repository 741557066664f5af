package org.millrace.scheduler.ledger;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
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

    /** So many jobs with these amounts in all are imagined to start, or with a sign of -1 to end. */
    public record Change(Tally.Holder holder, long jobs, Map<String, Long> amounts, int sign) {
        public Change(Tally.Holder holder, Map<String, Long> amounts, int sign) {
            this(holder, 1, amounts, sign);
        }

        public static Change ending(Holding holding) {
            return new Change(holding.holder(), holding.isSuspended() ? 0 : 1, holding.heldAmounts(), -1);
        }

        private boolean countsFor(Account account) {
            return (account.queue().isEmpty() || account.queue().equals(holder.queue()))
                    && account.name().equals(holder.nameIn(account.scope()));
        }
    }

    /** One account's figures. Every start and end changes eight of these, so they are changed in place. */
    private static final class Sums {
        final Map<String, Amount> amounts = new HashMap<>();
        long jobs;
        long holdings;
    }

    private static final class Amount {
        long value;
    }

    private static final Sums NOTHING = new Sums();

    private final Map<Account, Sums> byAccount;
    private final List<Change> changes;
    private final Map<Tally.Holder, Long> jobsByHolder = new HashMap<>();

    public RunningTotals() {
        this(new HashMap<>(), List.of());
    }

    private RunningTotals(Map<Account, Sums> byAccount, List<Change> changes) {
        this.byAccount = byAccount;
        this.changes = changes;
    }

    /** A view of the ledger's totals as they would be after these changes. */
    public RunningTotals after(List<Change> imagined) {
        return new RunningTotals(byAccount, imagined);
    }

    /** Those who have running jobs in the ledger itself, in no order. */
    public Set<Tally.Holder> holders() {
        return Collections.unmodifiableSet(jobsByHolder.keySet());
    }

    public long jobs(Account account) {
        return byAccount.getOrDefault(account, NOTHING).jobs + changed(account, Change::jobs);
    }

    public long amount(Account account, String resource) {
        Amount held = byAccount.getOrDefault(account, NOTHING).amounts.get(resource);
        return (held == null ? 0 : held.value)
                + changed(account, change -> change.amounts().getOrDefault(resource, 0L));
    }

    private long changed(Account account, ToLongFunction<Change> size) {
        long sum = 0;
        for (Change change : changes) {
            sum += change.countsFor(account) ? change.sign() * size.applyAsLong(change) : 0;
        }
        return sum;
    }

    void count(Holding holding, int sign) {
        Tally.Holder holder = holding.holder();
        SortedMap<String, Long> held = holding.heldAmounts();
        int moreJobs = holding.isSuspended() ? 0 : sign;
        Counts.add(jobsByHolder, holder, moreJobs);
        for (Scope scope : SCOPES) {
            String name = holder.nameIn(scope);
            count(new Account("", scope, name), moreJobs, held, sign);
            count(new Account(holder.queue(), scope, name), moreJobs, held, sign);
        }
    }

    private void count(Account account, int moreJobs, Map<String, Long> held, int sign) {
        Sums sums = byAccount.computeIfAbsent(account, first -> new Sums());
        sums.jobs += moreJobs;
        sums.holdings += sign;
        held.forEach((resource, amount) ->
                sums.amounts.computeIfAbsent(resource, first -> new Amount()).value += sign * amount);
        if (sums.holdings == 0) {
            byAccount.remove(account);
        }
    }
}
