package org.millrace.scheduler.rules;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.PoolMessages;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.Holding.GrantState;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** Allocations that come back, whole or in part. What they free is used again in the same step. */
public final class Vacating {
    private Vacating() {}

    public static void free(SchedulerState state, SchedulerCommand.Free free, Step step) {
        List<Holding> held = free.allocations().stream()
                .distinct()
                .flatMap(id -> state.ledger().holding(id).stream())
                .toList();
        if (held.isEmpty()) {
            return;
        }
        held.forEach(holding -> ChangeOrders.abandon(state, holding.id(), step));
        state.metering(step).chargeEnding(held);
        step.emit(new SchedulerEvent.Freed(held.stream().map(Holding::id).toList()));
        PoolMessages.giveBack(
                held.stream()
                        .filter(holding -> holding.grant() != GrantState.NONE)
                        .map(Holding::id)
                        .toList(),
                step);
        PreemptionRules.madeWay(free.allocations(), state, step);
        refill(state, step);
    }

    public static void shrink(SchedulerState state, SchedulerCommand.Shrink shrink, Step step) {
        state.ledger().holding(shrink.kept().id()).ifPresent(holding -> {
            SortedMap<String, Long> amounts = new TreeMap<>(holding.amounts());
            ResourceCatalog catalog = step.config().resources();
            amounts.keySet()
                    .removeIf(name ->
                            catalog.find(name).filter(ResourceDef::isConsumable).isPresent());
            amounts.putAll(shrink.consumed());
            step.emit(new SchedulerEvent.Shrunk(shrink.kept(), amounts));
            if (holding.grant() == GrantState.HELD) {
                PoolMessages.declare(
                        List.of(holding.reducedTo(shrink.kept(), amounts).claim()), step);
            }
            refill(state, step);
        });
    }

    public static void retime(SchedulerState state, SchedulerCommand.Retime retime, Step step) {
        state.ledger().holding(retime.allocation()).ifPresent(holding -> {
            SortedMap<String, Long> amounts = new TreeMap<>(holding.amounts());
            amounts.compute("walltime", (name, was) -> retime.walltime());
            step.emit(new SchedulerEvent.Retimed(holding.id(), amounts));
            refill(state, step);
        });
    }

    public static void refill(SchedulerState state, Step step) {
        SchedulingPass.run(state, step);
        Reviews.schedule(state, step);
    }
}
