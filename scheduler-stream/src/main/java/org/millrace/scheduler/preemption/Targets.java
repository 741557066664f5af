package org.millrace.scheduler.preemption;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.preemption.Method;
import org.millrace.model.preemption.PreemptOrder;
import org.millrace.model.preemption.PreemptTargets;
import org.millrace.model.request.Term;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.memo.Memo;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.suspension.Pause;

/** Lists the runs that a job may preempt, in the order in which they should go. */
final class Targets {
    private final Config config;
    private final PreemptOrder order;
    private final Comparator<Target> first;

    Targets(Config config, PolicySettings settings) {
        this.config = config;
        order = PreemptOrder.of(settings);
        Comparator<Target> oldest =
                Comparator.comparingLong(target -> target.holding().id());
        boolean newestFirst = settings.text("preempt_sort").orElseThrow().equals("min_time_since_start");
        first = Comparator.comparingLong(Target::level).thenComparing(newestFirst ? oldest.reversed() : oldest);
    }

    /** @param only the job's {@code preempt_targets}; null if it has none */
    List<Target> below(
            long level,
            @Nullable String only,
            Ledger ledger,
            PreemptionBook book,
            ToLongFunction<Tally.Holder> levels,
            Instant now) {
        Predicate<Holding> isNamed = only == null ? any -> true : namedBy(PreemptTargets.of(only, config.resources()));
        Memo<Tally.Holder, Long> levelOf =
                new Memo<>(holder -> isReserved(holder.queue()) ? Long.MAX_VALUE : levels.applyAsLong(holder));
        Memo<String, Boolean> isUp =
                new Memo<>(vnode -> ledger.node(vnode).filter(Node::up).isPresent());
        List<Target> targets = new ArrayList<>();
        for (LedgerEntry entry : ledger.entries()) {
            Holding run = entry.holding();
            Optional<Method> underWay = book.underWay(run.id());
            long own = levelOf.get(run.holder());
            if (underWay.isPresent()) {
                targets.add(new Target(entry, underWay.get(), Target.LEAVING));
            } else if (own < level
                    && isRunning(run)
                    && !book.isSpared(run.id())
                    && isNamed.test(run)
                    && isUp.get(run.allocation().slots().get(0).vnode())) {
                order.methodFor(run.traits().rerunnable(), run.amounts().get("walltime"), Walltimes.ran(entry, now))
                        .ifPresent(method -> targets.add(new Target(entry, method, own)));
            }
        }
        targets.sort(first);
        return targets;
    }

    /** What a reservation holds has been promised: its jobs neither preempt nor are preempted. */
    boolean isReserved(String queue) {
        return config.queue(queue).filter(ReservedQueues::isReserved).isPresent();
    }

    private static boolean isRunning(Holding run) {
        Pause pause = run.pause();
        return !run.isTentative()
                && !run.allocation().needsProvisioning()
                && (pause == null || pause.state() == Pause.State.OVER);
    }

    private Predicate<Holding> namedBy(PreemptTargets targets) {
        return targets.values().stream()
                .map(this::asking)
                .reduce(run -> targets.queues().contains(run.holder().queue()), Predicate::or);
    }

    private Predicate<Holding> asking(Term term) {
        ValueType type = config.resources().find(term.resource()).orElseThrow().type();
        if (type.isNumeric()) {
            Long amount = type.amount(term.value());
            return run -> amount.equals(run.amounts().get(term.resource()));
        }
        return run -> {
            String value = run.traits().values().getOrDefault(term.resource(), "");
            return type == ValueType.STRING_ARRAY
                    ? ValueType.items(value).contains(term.value())
                    : value.equals(term.value());
        };
    }
}
