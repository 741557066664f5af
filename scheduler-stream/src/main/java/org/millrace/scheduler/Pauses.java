package org.millrace.scheduler;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.preemption.ResumeCheck;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Pause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.PauseEvent;
import org.millrace.schemas.suspension.SuspensionCommand;

/** What job shards and admission tell the ledger about suspended runs. */
final class Pauses {
    private Pauses() {}

    static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(PauseCommand.NoteSuspended.class, Pauses::suspended)
                .on(PauseCommand.AllowResume.class, Pauses::allowResume)
                .on(PauseCommand.ResumeNow.class, Pauses::resumeNow)
                .on(PauseCommand.Redescribe.class, Pauses::redescribe)
                .apply(
                        PauseEvent.PauseChanged.class,
                        (state, event, at) -> change(state, event.allocation(), was -> was.with(event.pause())))
                .apply(
                        PauseEvent.Redescribed.class,
                        (state, event, at) -> change(state, event.allocation(), was -> was.with(event.traits())));
    }

    static Pause of(Holding holding) {
        return Objects.requireNonNull(holding.pause());
    }

    static void set(Holding holding, Pause pause, Step step) {
        step.emit(new PauseEvent.PauseChanged(holding.job(), holding.id(), pause));
    }

    /** Sets aside what the run released, and lets it go on; or first asks admission for the pools. */
    static void takeBack(Holding holding, Planner planner, Step step) {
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

    /** Takes those of admission's replies that are for runs that resume. */
    static void settle(SchedulerState state, SchedulerCommand.SettleGrants settled, Step step) {
        settled.granted().forEach(id -> asking(state, id).ifPresent(holding -> resume(holding, step)));

        for (SchedulerCommand.Denial denial : settled.denied()) {
            Holding holding = asking(state, denial.allocation()).orElse(null);
            if (holding != null && holding.isInMaintenance()) {
                set(holding, of(holding).in(Pause.State.HELD), step);
                refuse(holding, WaitComments.of(state.planner(step).policy().reason(denial.shortage())), step);
            } else if (holding != null) {
                set(holding, of(holding).in(Pause.State.DENIED), step);
            }
        }
    }

    /** True if there were any. */
    static boolean liftDenials(SchedulerState state, Step step) {
        List<Holding> denied = state.ledger().suspended().stream()
                .map(SchedulerRow.LedgerEntry::holding)
                .filter(holding -> of(holding).state() == Pause.State.DENIED)
                .toList();
        denied.forEach(holding -> set(holding, of(holding).in(Pause.State.RESUMABLE), step));
        return !denied.isEmpty();
    }

    private static void suspended(SchedulerState state, PauseCommand.NoteSuspended note, Step step) {
        state.ledger().holding(note.allocation()).ifPresent(holding -> {
            UsageChanges.metering(state, step).chargeEnding(List.of(holding));
            Pause earlier = holding.pause();
            Pause pause = new Pause(
                    note.suspension(),
                    note.cause(),
                    note.cause() == Cause.PREEMPTION ? Pause.State.RESUMABLE : Pause.State.HELD,
                    note.retained(),
                    step.now(),
                    earlier == null ? 0 : earlier.millisBy(step.now()),
                    null);
            set(holding, pause, step);
            if (holding.grant() == Holding.GrantState.HELD) {
                PoolMessages.declare(List.of(holding.with(pause).claim()), step);
            }
            PreemptionRules.madeWay(List.of(holding.id()), state, step);
            Vacating.refill(state, step);
        });
    }

    private static void allowResume(SchedulerState state, PauseCommand.AllowResume command, Step step) {
        held(state, command.allocation()).ifPresent(holding -> {
            set(holding, of(holding).in(Pause.State.RESUMABLE), step);
            Vacating.refill(state, step);
        });
    }

    private static void resumeNow(SchedulerState state, PauseCommand.ResumeNow command, Step step) {
        held(state, command.allocation()).ifPresent(holding -> {
            Planner planner = state.planner(step);
            Optional<String> obstacle =
                    new ResumeCheck(planner.policy(), planner.calendar(step.now())).obstacleForAdmin(holding);
            if (obstacle.isPresent()) {
                refuse(holding, obstacle.get(), step);
            } else {
                takeBack(holding, planner, step);
                Vacating.refill(state, step);
            }
        });
    }

    private static void redescribe(SchedulerState state, PauseCommand.Redescribe command, Step step) {
        if (state.ledger().holding(command.allocation()).isPresent()) {
            step.emit(new PauseEvent.Redescribed(command.allocation(), command.traits()));
            Vacating.refill(state, step);
        }
    }

    private static void resume(Holding holding, Step step) {
        set(holding, of(holding).endedAt(step.now()), step);
        long job = holding.job().number();
        step.send(
                Address.job(job),
                new SuspensionCommand.Resume(
                        job, step.shard().partition(), holding.id(), of(holding).number()));
    }

    private static void refuse(Holding holding, String reason, Step step) {
        long job = holding.job().number();
        step.send(
                Address.job(job),
                new SuspensionCommand.RefuseResume(job, step.shard().partition(), holding.id(), reason));
    }

    private static Claim wholeClaim(Holding holding) {
        return new Claim(holding.id(), holding.holder().queue(), holding.amounts());
    }

    private static Optional<Holding> held(SchedulerState state, long allocation) {
        return in(Pause.State.HELD, state, allocation);
    }

    private static Optional<Holding> asking(SchedulerState state, long allocation) {
        return in(Pause.State.ASKING, state, allocation);
    }

    private static Optional<Holding> in(Pause.State wanted, SchedulerState state, long allocation) {
        return state.ledger()
                .holding(allocation)
                .filter(holding -> holding.pause() != null && of(holding).state() == wanted);
    }

    private static void change(SchedulerState state, long allocation, UnaryOperator<Holding> change) {
        state.ledger().put(change.apply(state.ledger().holding(allocation).orElseThrow()));
    }
}
