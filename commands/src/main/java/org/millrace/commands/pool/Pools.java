package org.millrace.commands.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.millrace.model.config.Config;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.PoolCommand;
import org.millrace.schemas.pool.PoolEvent;
import org.millrace.schemas.pool.PoolRow.Standing;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.SchedulerCommand;

/**
 * Admission's rules for server and queue consumables. Jobs that touch no pool are unknown here, so when a pool is added
 * every scheduler declares what its jobs already take, and nothing is granted until all have done so.
 */
public final class Pools {
    private Pools() {}

    public static <S> Rules.Builder<S> addTo(Rules.Builder<S> rules, Function<S, PoolState> pools) {
        return rules.on(PoolCommand.AskGrants.class, (state, ask, step) -> grant(pools.apply(state), ask, step))
                .on(PoolCommand.Declare.class, (state, declare, step) -> declare(pools.apply(state), declare, step))
                .on(
                        PoolCommand.ConfirmDeclared.class,
                        (state, confirm, step) -> confirm(pools.apply(state), confirm, step))
                .on(PoolCommand.Return.class, (state, given, step) -> takeBack(pools.apply(state), given, step))
                .apply(
                        PoolEvent.ClaimRecorded.class,
                        (state, event, at) -> pools.apply(state).put(event.partition(), event.claim()))
                .apply(
                        PoolEvent.Returned.class,
                        (state, event, at) -> event.allocations()
                                .forEach(id -> pools.apply(state).remove(event.partition(), id)))
                .apply(
                        PoolEvent.StandingChanged.class,
                        (state, event, at) -> pools.apply(state).put(event.standing()));
    }

    /** To be called after each {@link Step#configure}, with the configuration as it was before that call. */
    public static void onConfigured(PoolState pools, Config before, Step step) {
        PoolSizes was = new PoolSizes(before);
        PoolSizes now = new PoolSizes(step.config());
        if (now.addsTo(was)) {
            Partitions.all(step.config()).forEach(partition -> owe(pools, partition, 1, step));
        }
        if (now.differsFrom(was)) {
            inviteDenied(pools, step);
        }
    }

    private static void grant(PoolState pools, PoolCommand.AskGrants ask, Step step) {
        PoolSizes sizes = new PoolSizes(step.config());
        ToLongFunction<Pool> used = pools.awaitsDeclarations() ? pool -> Long.MAX_VALUE / 2 : pools::used;
        List<Long> granted = new ArrayList<>();
        List<SchedulerCommand.Denial> denied = new ArrayList<>();
        for (Claim claim : ask.claims()) {
            Optional<Shortage> shortage = sizes.shortage(claim.queue(), pools.increaseOf(ask.partition(), claim), used);
            if (shortage.isPresent()) {
                denied.add(new SchedulerCommand.Denial(claim.allocation(), shortage.get()));
            } else {
                step.emit(new PoolEvent.ClaimRecorded(ask.partition(), claim));
                granted.add(claim.allocation());
            }
        }
        Standing standing = pools.standing(ask.partition());
        if (!denied.isEmpty() && !standing.denied()) {
            step.emit(new PoolEvent.StandingChanged(new Standing(ask.partition(), standing.declarationsOwed(), true)));
        }
        step.send(Address.scheduler(ask.partition()), new SchedulerCommand.SettleGrants(granted, denied));
    }

    private static void declare(PoolState pools, PoolCommand.Declare declare, Step step) {
        declare.claims().forEach(claim -> step.emit(new PoolEvent.ClaimRecorded(declare.partition(), claim)));
        // A claim that replaces another may be smaller.
        inviteDenied(pools, step);
    }

    private static void confirm(PoolState pools, PoolCommand.ConfirmDeclared confirm, Step step) {
        if (pools.standing(confirm.partition()).declarationsOwed() > 0) {
            owe(pools, confirm.partition(), -1, step);
            inviteDenied(pools, step);
        }
    }

    private static void takeBack(PoolState pools, PoolCommand.Return given, Step step) {
        List<Long> known = given.allocations().stream()
                .filter(id -> pools.isGranted(given.partition(), id))
                .toList();
        if (!known.isEmpty()) {
            step.emit(new PoolEvent.Returned(given.partition(), known));
            inviteDenied(pools, step);
        }
    }

    private static void owe(PoolState pools, String partition, int more, Step step) {
        Standing was = pools.standing(partition);
        step.emit(new PoolEvent.StandingChanged(new Standing(partition, was.declarationsOwed() + more, was.denied())));
    }

    private static void inviteDenied(PoolState pools, Step step) {
        if (pools.awaitsDeclarations()) {
            return;
        }
        for (Standing standing : pools.standings()) {
            if (standing.denied()) {
                step.emit(new PoolEvent.StandingChanged(new Standing(standing.partition(), 0, false)));
                step.send(Address.scheduler(standing.partition()), new SchedulerCommand.RetryGrants());
            }
        }
    }
}
