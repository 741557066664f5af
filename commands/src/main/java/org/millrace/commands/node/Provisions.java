package org.millrace.commands.node;

import java.util.SortedMap;
import org.millrace.model.error.PbsError;
import org.millrace.model.provision.Provisioners;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.provision.ProvisionResult;
import org.millrace.schemas.provision.SlotCommand;

/**
 * Takes a vnode through provisioning: the wait for a slot, then for each hook a call and perhaps a reboot. A call has no
 * deadline here, as the server that runs it keeps the hook's alarm, and one that was lost with a server is made again.
 */
final class Provisions {
    private Provisions() {}

    static Rules.Builder<NodeState> addTo(Rules.Builder<NodeState> rules) {
        return rules.with(ProvisionTable::addTo)
                .on(ProvisionCommand.ProvisionVnode.class, Provisions::queue)
                .on(ProvisionCommand.AbandonProvision.class, Provisions::abandon)
                .on(ProvisionCommand.TakeSlot.class, Provisions::takeSlot)
                .on(ProvisionCommand.BeginCall.class, Provisions::beginCall)
                .on(ProvisionCommand.EndCall.class, Provisions::endCall);
    }

    /** The scheduler chose the vnode by what it knew then, so its choice is checked again. */
    private static void queue(NodeState state, ProvisionCommand.ProvisionVnode order, Step step) {
        step.emit(new ProvisionEvent.ProvisionQueued(order.vnode(), order.job(), order.ticket(), order.target()));
        ProvisionStep vnode = new ProvisionStep(state, order.vnode(), step);
        if (vnode.lacking().isEmpty()) {
            vnode.end(ProvisionResult.READY, "");
        } else if (!vnode.values().isEnabled() || !vnode.values().listsAll(order.target())) {
            vnode.end(ProvisionResult.DROPPED, "a manager changed the vnode after it was chosen");
        } else {
            step.send(Address.ADMISSION, new SlotCommand.AskSlot(order.vnode(), order.ticket()));
        }
    }

    private static void abandon(NodeState state, ProvisionCommand.AbandonProvision command, Step step) {
        state.provisions().of(command.vnode(), command.ticket()).ifPresent(provision -> {
            if (!provision.isInCall()) {
                new ProvisionStep(state, command.vnode(), step).drop();
            } else if (!provision.abandoned()) {
                step.emit(new ProvisionEvent.ProvisionAbandoned(provision.vnode(), provision.job()));
            }
        });
    }

    /** A slot for an attempt that has ended was given back when it ended. */
    private static void takeSlot(NodeState state, ProvisionCommand.TakeSlot slot, Step step) {
        state.provisions()
                .of(slot.vnode(), slot.ticket())
                .filter(provision -> provision.stage() == Provision.Stage.WAITING)
                .ifPresent(provision -> step.emit(new ProvisionEvent.HookCallDue(provision.vnode(), provision.job())));
    }

    private static void beginCall(NodeState state, ProvisionCommand.BeginCall command, Step step) {
        Provision provision = state.provisions()
                .of(command.vnode(), command.ticket())
                .filter(found -> found.needsServer() && found.calls() + 1 == command.number())
                .orElse(null);
        if (provision == null || !begin(new ProvisionStep(state, command.vnode(), step), provision, step)) {
            step.answer(Answer.refusing(PbsError.BAD_STATE.exception()));
        }
    }

    /** False if there is no hook to call. */
    private static boolean begin(ProvisionStep vnode, Provision provision, Step step) {
        boolean repeat = provision.stage() == Provision.Stage.CALLING;
        SortedMap<String, String> wanted = repeat ? provision.latestCall().values() : vnode.lacking();
        if (repeat) {
            // Nobody knows how far the lost call got.
            vnode.unset(wanted.keySet());
        }
        Provisioners.Share share =
                new Provisioners(step.config()).firstCall(wanted).orElse(null);
        if (share == null) {
            vnode.end(ProvisionResult.NO_HOOK, "no hook is left to change " + String.join(", ", wanted.keySet()));
            return false;
        }
        Provision.Call call = new Provision.Call(
                share.hook().name(), share.values(), vnode.incarnation(), Reboots.deadline(share, step), 0);
        step.emit(new ProvisionEvent.HookCallBegan(provision.vnode(), provision.job(), call));
        return true;
    }

    private static void endCall(NodeState state, ProvisionCommand.EndCall command, Step step) {
        state.provisions()
                .of(command.vnode())
                .filter(found -> found.isMaking(command.ticket(), command.number()))
                .ifPresent(provision -> follow(state, provision, command.result(), step));
    }

    private static void follow(NodeState state, Provision provision, CallResult result, Step step) {
        ProvisionStep vnode = new ProvisionStep(state, provision.vnode(), step);
        String hook = "hook " + provision.latestCall().hook();
        if (result.kind() == CallResult.Kind.REFUSED) {
            vnode.end(ProvisionResult.REFUSED, result.message());
        } else if (result.kind() == CallResult.Kind.FAILED) {
            vnode.fail(hook + " " + result.message());
        } else if (vnode.verify(result.report(), hook)) {
            if (result.kind() == CallResult.Kind.DONE) {
                vnode.completeCall();
            } else {
                step.emit(new ProvisionEvent.RebootAwaited(provision.vnode(), provision.job()));
                Reboots.check(state, provision.vnode(), step);
            }
        }
    }
}
