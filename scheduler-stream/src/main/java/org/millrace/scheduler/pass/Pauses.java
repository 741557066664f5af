package org.millrace.scheduler.pass;

import java.util.List;
import java.util.Objects;
import org.millrace.owner.Step;
import org.millrace.scheduler.state.Planner;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.suspension.Pause;
import org.millrace.schemas.suspension.PauseEvent;
import org.millrace.schemas.suspension.SuspensionCommand;

/** Reads and changes what the ledger notes of a suspended run. */
public final class Pauses {
    private Pauses() {}

    public static Pause of(Holding holding) {
        return Objects.requireNonNull(holding.pause());
    }

    public static void set(Holding holding, Pause pause, Step step) {
        step.emit(new PauseEvent.PauseChanged(holding.job(), holding.id(), pause));
    }

    /** Sets aside what the run released, and lets it go on; or first asks admission for the pools. */
    public static void takeBack(Holding holding, Planner planner, Step step) {
        if (!planner.needsGrant(holding.holder(), holding.releasedAmounts())) {
            resume(holding, step);
            if (holding.grant() == Holding.GrantState.HELD) {
                PoolMessages.declare(List.of(wholeClaim(holding)), step);
            }
            return;
        }
        if (holding.grant() == Holding.GrantState.NONE) {
            step.emit(new SchedulerEvent.GrantsHeld(List.of(holding.id())));
            PoolMessages.declare(List.of(holding.claim()), step);
        }
        set(holding, of(holding).in(Pause.State.ASKING), step);
        PoolMessages.ask(List.of(wholeClaim(holding)), step);
    }

    public static void resume(Holding holding, Step step) {
        set(holding, of(holding).endedAt(step.now()), step);
        long job = holding.job().number();
        step.send(
                Address.job(job),
                new SuspensionCommand.Resume(
                        job, step.shard().partition(), holding.id(), of(holding).number()));
    }

    private static Claim wholeClaim(Holding holding) {
        return new Claim(holding.id(), holding.holder().queue(), holding.amounts());
    }
}
