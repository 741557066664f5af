package org.millrace.scheduler.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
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

    private final Map<Account, Long> jobs = new HashMap<>();
    private final Map<Account, Map<String, Long>> amounts = new HashMap<>();

    public long jobs(Account account) {
        return jobs.getOrDefault(account, 0L);
    }

    public long amount(Account account, String resource) {
        return amounts.getOrDefault(account, Map.of()).getOrDefault(resource, 0L);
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
