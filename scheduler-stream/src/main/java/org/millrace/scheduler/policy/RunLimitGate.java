package org.millrace.scheduler.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.attribute.EntityLimits.Limit;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.RunLimits;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.ledger.RunningTotals.Account;
import org.millrace.scheduler.memo.Memo;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.WaitReason;

/** The limits on running jobs and on what they hold: the queue's, then the server's. */
final class RunLimitGate implements Gate {

    /** @param resource empty for a limit on the number of jobs */
    private record Bound(Account account, String resource, long most, WaitReason reason) {
        LimitReached figures(Applicant applicant, RunningTotals running) {
            return resource.isEmpty()
                    ? new LimitReached(account, resource, most, running.jobs(account), 1)
                    : new LimitReached(
                            account,
                            resource,
                            most,
                            running.amount(account, resource),
                            applicant.amounts().getOrDefault(resource, 0L));
        }

        boolean stops(Applicant applicant, RunningTotals running) {
            if (resource.isEmpty()) {
                return running.jobs(account) >= most;
            }
            long asked = applicant.amounts().getOrDefault(resource, 0L);
            return asked > 0 && asked > most - running.amount(account, resource);
        }
    }

    /** By queue, with the server's under the empty name. */
    private final SortedMap<String, RunLimits> limits = new TreeMap<>();

    private final Config config;
    private final ResourceCatalog catalog;
    private final Memo<Tally.Holder, List<Bound>> bounds = new Memo<>(this::boundsOf);

    RunLimitGate(Config config) {
        this.config = config;
        catalog = config.resources();
        limits.put("", RunLimits.of(config.server()));
        config.all(ObjectKind.QUEUE).forEach(queue -> limits.put(queue.name(), RunLimits.of(queue)));
    }

    @Override
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        for (Bound bound : bounds.get(applicant.holder())) {
            if (bound.stops(applicant, running)) {
                return Optional.of(bound.reason());
            }
        }
        return Optional.empty();
    }

    List<LimitReached> reached(Applicant applicant, RunningTotals running) {
        return bounds.get(applicant.holder()).stream()
                .filter(bound -> bound.stops(applicant, running))
                .map(bound -> bound.figures(applicant, running))
                .toList();
    }

    boolean looksAt(Scope scope) {
        return limits.values().stream().anyMatch(set -> set.looksAt(scope));
    }

    Stream<String> resources() {
        return limits.values().stream().flatMap(set -> set.resources().keySet().stream());
    }

    private List<Bound> boundsOf(Tally.Holder holder) {
        List<Bound> binding = new ArrayList<>();
        // What a reservation holds has been promised, so the server's limits do not keep its jobs from it.
        boolean reserved =
                config.queue(holder.queue()).filter(ReservedQueues::isReserved).isPresent();
        for (String queue : reserved ? List.of(holder.queue()) : List.of(holder.queue(), "")) {
            RunLimits set = limits.get(queue);
            if (set != null) {
                binding.addAll(boundsOf(holder, queue, "", set.jobs()));
                set.resources().forEach((resource, each) -> binding.addAll(boundsOf(holder, queue, resource, each)));
            }
        }
        return binding;
    }

    private List<Bound> boundsOf(Tally.Holder holder, String queue, String resource, EntityLimits each) {
        ValueType type = catalog.find(resource).map(ResourceDef::type).orElse(ValueType.LONG);
        return holder.boundBy(each).stream()
                .map(limit -> new Bound(
                        new Account(queue, limit.scope(), holder.nameIn(limit.scope())),
                        resource,
                        type.amount(limit.value()),
                        reason(limit, queue, resource)))
                .toList();
    }

    private static WaitReason reason(Limit limit, String queue, String resource) {
        WaitReason.Rule rule = switch (limit.scope()) {
            case OVERALL -> WaitReason.Rule.OVERALL_LIMIT;
            case USER -> WaitReason.Rule.USER_LIMIT;
            case GROUP -> WaitReason.Rule.GROUP_LIMIT;
            case PROJECT -> WaitReason.Rule.PROJECT_LIMIT;
        };
        boolean named = !limit.isGeneric() && limit.scope() != Scope.OVERALL;
        return WaitReason.ofLimit(rule, queue, named ? limit.name() : "", resource);
    }
}
