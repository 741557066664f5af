package org.millrace.scheduler.rules;

import java.util.List;
import org.millrace.model.config.Config;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.PoolMessages;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** What a scheduler does when the configuration has changed. */
public final class Reconfiguration {
    private Reconfiguration() {}

    public static void adopt(SchedulerState state, Config before, Step step) {
        Planner planner = state.planner(step);
        // A new partition has no jobs, and admission waits for no word from it.
        if (before.isInitialized() && new PoolSizes(step.config()).addsTo(new PoolSizes(before))) {
            declareRunningJobs(state, planner, step);
        }
        WindowChanges.watch(state, step);
        SchedulingPass.run(state, step);
        Reviews.hasten(state, step);
    }

    /** Jobs that started before a pool existed have no grant, so admission has not counted them. */
    private static void declareRunningJobs(SchedulerState state, Planner planner, Step step) {
        List<Claim> claims = state.ledger().holdings().stream()
                .filter(holding -> holding.grant() == Holding.GrantState.NONE)
                .filter(holding -> planner.needsGrant(holding.holder(), holding.amounts()))
                .map(Holding::claim)
                .toList();
        PoolMessages.inBatches(
                claims,
                batch -> step.emit(new SchedulerEvent.GrantsHeld(
                        batch.stream().map(Claim::allocation).toList())));
        PoolMessages.declare(claims, step);
        PoolMessages.confirmDeclared(step);
    }
}
