package org.millrace.commands.slot;

import java.util.function.Function;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.SlotCommand;
import org.millrace.schemas.provision.SlotEvent;
import org.millrace.schemas.provision.SlotRow;

/** Admission's rules for {@code max_concurrent_provision}: slots go to vnodes in order of arrival, whatever their partition. */
public final class Slots {
    private Slots() {}

    public static <S> void addTo(Rules.Builder<S> rules, Function<S, SlotState> slots) {
        rules.on(SlotCommand.AskSlot.class, (state, ask, step) -> ask(slots.apply(state), ask, step))
                .on(SlotCommand.ReturnSlot.class, (state, given, step) -> takeBack(slots.apply(state), given, step))
                .apply(
                        SlotEvent.SlotAsked.class,
                        (state, event, at) -> slots.apply(state).ask(event.vnode(), event.ticket()))
                .apply(
                        SlotEvent.SlotGranted.class,
                        (state, event, at) -> slots.apply(state).grant(event.vnode()))
                .apply(
                        SlotEvent.SlotReturned.class,
                        (state, event, at) -> slots.apply(state).remove(event.vnode()));
    }

    /** Also to be called after each change of the configuration. A lower cap takes no slot away. */
    public static void grantWhatIsFree(SlotState slots, Step step) {
        while (slots.longestWaiting().isPresent()
                && slots.granted()
                        < step.config()
                                .server()
                                .number("max_concurrent_provision")
                                .orElseThrow()) {
            SlotRow.SlotClaim next = slots.longestWaiting().orElseThrow();
            step.emit(new SlotEvent.SlotGranted(next.vnode()));
            step.send(Address.node(next.vnode()), new ProvisionCommand.TakeSlot(next.vnode(), next.ticket()));
        }
    }

    private static void ask(SlotState slots, SlotCommand.AskSlot ask, Step step) {
        step.emit(new SlotEvent.SlotAsked(ask.vnode(), ask.ticket()));
        grantWhatIsFree(slots, step);
    }

    private static void takeBack(SlotState slots, SlotCommand.ReturnSlot given, Step step) {
        if (slots.knows(given.vnode())) {
            step.emit(new SlotEvent.SlotReturned(given.vnode()));
            grantWhatIsFree(slots, step);
        }
    }
}
