package org.millrace.scheduler.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.PoolMessages;
import org.millrace.scheduler.pass.Proposals;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.WaitReason;

/** Admission's replies about pools. */
public final class GrantReplies {
    private GrantReplies() {}

    public static void settle(SchedulerState state, SchedulerCommand.SettleGrants settled, Step step) {
        PauseRules.settle(state, settled, step);
        Proposals proposals = new Proposals(step);
        List<Long> unused = new ArrayList<>();
        for (long id : settled.granted()) {
            Holding holding = awaiting(state, id).orElse(null);
            if (holding != null && isStillWanted(holding, state)) {
                step.emit(new SchedulerEvent.GrantsHeld(List.of(id)));
                propose(holding, proposals, step);
            } else if (holding != null) {
                drop(holding, "Not Running: a vnode went out of service", step);
                unused.add(id);
            }
        }
        proposals.send();
        PoolMessages.giveBack(unused, step);
        for (SchedulerCommand.Denial denial : settled.denied()) {
            awaiting(state, denial.allocation()).ifPresent(holding -> deny(holding, denial.shortage(), state, step));
        }
        if (!unused.isEmpty() || !settled.denied().isEmpty()) {
            Vacating.refill(state, step);
        }
    }

    public static void retry(SchedulerState state, Step step) {
        boolean anyWaiting = state.backlog().classes().anyDenied();
        if (anyWaiting) {
            step.emit(new SchedulerEvent.DenialsLifted());
        }
        if (PauseRules.liftDenials(state, step) || anyWaiting) {
            Vacating.refill(state, step);
        }
    }

    private static Optional<Holding> awaiting(SchedulerState state, long allocation) {
        return state.ledger().holding(allocation).filter(holding -> holding.grant() == Holding.GrantState.ASKED);
    }

    /** The job may have been withdrawn, or a vnode lost, while admission was being asked. */
    private static boolean isStillWanted(Holding holding, SchedulerState state) {
        return (holding.forced() || state.backlog().sourceOf(holding).isPresent())
                && holding.allocation().slots().stream()
                        .allMatch(slot -> state.ledger()
                                .node(slot.vnode())
                                .filter(vnode -> vnode.up() && !vnode.offline())
                                .isPresent());
    }

    private static void propose(Holding holding, Proposals proposals, Step step) {
        Origin requester = holding.requester();
        if (!holding.forced()) {
            proposals.add(holding.granted());
        } else if (requester == null) {
            step.send(Address.job(holding.job().number()), ForcedRuns.start(holding));
        } else {
            step.handOver(requester, Address.job(holding.job().number()), ForcedRuns.start(holding));
        }
    }

    private static void deny(Holding holding, Shortage shortage, SchedulerState state, Step step) {
        WaitReason reason = state.planner(step).policy().reason(shortage);
        boolean waitsAgain = state.backlog().sourceOf(holding).isPresent();
        drop(holding, WaitComments.of(reason), step);
        int request = holding.allocation().request();
        if (waitsAgain && state.classOf(holding.job(), request).denial().isEmpty()) {
            step.emit(new SchedulerEvent.Denied(holding.job(), request, reason));
        }
    }

    private static void drop(Holding holding, String why, Step step) {
        step.emit(new SchedulerEvent.Freed(List.of(holding.id())));
        Origin requester = holding.requester();
        if (requester != null) {
            step.answer(requester, Answer.refusing(ForcedRuns.refusal(why)));
        }
    }
}
