package org.millrace.scheduler.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.Pauses;
import org.millrace.scheduler.pass.PoolMessages;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.preemption.ResumeCheck;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Pause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.PauseEvent;
import org.millrace.schemas.suspension.SuspensionCommand;

/** What job shards and admission tell the ledger about suspended runs. */
public final class PauseRules {
    private PauseRules() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(PauseCommand.NoteSuspended.class, PauseRules::suspended)
                .on(PauseCommand.AllowResume.class, PauseRules::allowResume)
                .on(PauseCommand.ResumeNow.class, PauseRules::resumeNow)
                .on(PauseCommand.Redescribe.class, PauseRules::redescribe)
                .apply(
                        PauseEvent.PauseChanged.class,
                        (state, event, at) -> change(state, event.allocation(), was -> was.with(event.pause())))
                .apply(
                        PauseEvent.Redescribed.class,
                        (state, event, at) -> change(state, event.allocation(), was -> was.with(event.traits())));
    }

    /** Takes those of admission's replies that are for runs that resume. */
    static void settle(SchedulerState state, SchedulerCommand.SettleGrants settled, Step step) {
        settled.granted().forEach(id -> asking(state, id).ifPresent(holding -> Pauses.resume(holding, step)));

        for (SchedulerCommand.Denial denial : settled.denied()) {
            Holding holding = asking(state, denial.allocation()).orElse(null);
            if (holding != null && holding.isInMaintenance()) {
                Pauses.set(holding, Pauses.of(holding).in(Pause.State.HELD), step);
                refuse(holding, WaitComments.of(state.planner(step).policy().reason(denial.shortage())), step);
            } else if (holding != null) {
                Pauses.set(holding, Pauses.of(holding).in(Pause.State.DENIED), step);
            }
        }
    }

    /** True if there were any. */
    static boolean liftDenials(SchedulerState state, Step step) {
        List<Holding> denied = state.ledger().suspended().stream()
                .map(SchedulerRow.LedgerEntry::holding)
                .filter(holding -> Pauses.of(holding).state() == Pause.State.DENIED)
                .toList();
        denied.forEach(holding -> Pauses.set(holding, Pauses.of(holding).in(Pause.State.RESUMABLE), step));
        return !denied.isEmpty();
    }

    private static void suspended(SchedulerState state, PauseCommand.NoteSuspended note, Step step) {
        state.ledger().holding(note.allocation()).ifPresent(holding -> {
            state.metering(step).chargeEnding(List.of(holding));
            Pause earlier = holding.pause();
            Pause pause = new Pause(
                    note.suspension(),
                    note.cause(),
                    note.cause() == Cause.PREEMPTION ? Pause.State.RESUMABLE : Pause.State.HELD,
                    note.retained(),
                    step.now(),
                    earlier == null ? 0 : earlier.millisBy(step.now()),
                    null);
            Pauses.set(holding, pause, step);
            if (holding.grant() == Holding.GrantState.HELD) {
                PoolMessages.declare(List.of(holding.with(pause).claim()), step);
            }
            PreemptionRules.madeWay(List.of(holding.id()), state, step);
            Vacating.refill(state, step);
        });
    }

    private static void allowResume(SchedulerState state, PauseCommand.AllowResume command, Step step) {
        held(state, command.allocation()).ifPresent(holding -> {
            Pauses.set(holding, Pauses.of(holding).in(Pause.State.RESUMABLE), step);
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
                Pauses.takeBack(holding, planner, step);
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

    private static void refuse(Holding holding, String reason, Step step) {
        long job = holding.job().number();
        step.send(
                Address.job(job),
                new SuspensionCommand.RefuseResume(job, step.shard().partition(), holding.id(), reason));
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
                .filter(holding -> holding.pause() != null && Pauses.of(holding).state() == wanted);
    }

    private static void change(SchedulerState state, long allocation, UnaryOperator<Holding> change) {
        state.ledger().put(change.apply(state.ledger().holding(allocation).orElseThrow()));
    }
}
