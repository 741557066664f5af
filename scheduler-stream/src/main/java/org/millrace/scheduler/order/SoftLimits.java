package org.millrace.scheduler.order;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.RunLimits;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.admission.Tally;

/** {@code max_run_soft} and {@code max_run_res_soft}, on the server and the queues. */
public final class SoftLimits {
    /** By queue, with the server's under the empty name. */
    private final Map<String, RunLimits> limits = new HashMap<>();

    private final ResourceCatalog catalog;

    SoftLimits(Config config) {
        catalog = config.resources();
        read("", config.server());
        config.all(ObjectKind.QUEUE).forEach(queue -> read(queue.name(), queue));
    }

    private void read(String queue, ConfigObject object) {
        RunLimits set = RunLimits.softOf(object);
        if (!set.isEmpty()) {
            limits.put(queue, set);
        }
    }

    boolean isEmpty() {
        return limits.isEmpty();
    }

    boolean looksAt(EntityLimits.Scope scope) {
        return limits.values().stream().anyMatch(set -> set.looksAt(scope));
    }

    /** Whether the job's user, group or project, or everyone together, already has more than a limit allows. */
    public boolean areExceeded(Tally.Holder holder, RunningTotals running) {
        return exceeds(holder, holder.queue(), running) || exceeds(holder, "", running);
    }

    /** @param queue empty for the server's limits */
    boolean exceeds(Tally.Holder holder, String queue, RunningTotals running) {
        RunLimits set = limits.get(queue);
        if (set == null) {
            return false;
        }
        return exceeds(holder, queue, set.jobs(), ValueType.LONG, running::jobs)
                || set.resources().entrySet().stream()
                        .anyMatch(each -> catalog.find(each.getKey())
                                .filter(resource -> exceeds(
                                        holder,
                                        queue,
                                        each.getValue(),
                                        resource.type(),
                                        account -> running.amount(account, resource.name())))
                                .isPresent());
    }

    private static boolean exceeds(
            Tally.Holder holder,
            String queue,
            EntityLimits set,
            ValueType type,
            ToLongFunction<RunningTotals.Account> used) {
        return holder.boundBy(set).stream().anyMatch(limit -> {
            String name = holder.nameIn(limit.scope());
            return used.applyAsLong(new RunningTotals.Account(queue, limit.scope(), name)) > type.amount(limit.value());
        });
    }
}
