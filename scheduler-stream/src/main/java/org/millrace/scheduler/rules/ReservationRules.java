package org.millrace.scheduler.rules;

import java.util.function.BiConsumer;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.pass.Resumptions;
import org.millrace.scheduler.reservation.BookingDesk;
import org.millrace.scheduler.reservation.Reconfirmation;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.reservation.BookingCommand;
import org.millrace.schemas.reservation.BookingEvent;

/** How reservations join a scheduler's rules. Any change to one may make room for others, and for jobs. */
public final class ReservationRules {
    private ReservationRules() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(BookingCommand.Book.class, atDesk(BookingDesk::book))
                .on(BookingCommand.AdvanceBooking.class, atDesk(BookingDesk::advance))
                .on(BookingCommand.CancelBooking.class, atDesk(BookingDesk::cancel))
                .apply(
                        BookingEvent.Booked.class,
                        (state, event, at) -> state.promises().put(event.promise()))
                .apply(
                        BookingEvent.BookingAdvanced.class,
                        (state, event, at) ->
                                state.promises().advance(event, state.ledger().nextId()))
                .apply(
                        BookingEvent.BookingCancelled.class,
                        (state, event, at) -> state.promises().remove(event.id()));
    }

    static void reconfirm(SchedulerState state, Step step) {
        if (!state.bookings().isEmpty()) {
            new Reconfirmation(state.promises(), state.planner(step).calendar(step.now()), step).run();
        }
    }

    private static <C> Rules.Decider<SchedulerState, C> atDesk(BiConsumer<BookingDesk, C> decider) {
        return (state, command, step) -> {
            Resumptions.estimate(state, step);
            decider.accept(new BookingDesk(state.promises(), state.planner(step).calendar(step.now()), step), command);
            reconfirm(state, step);
            Vacating.refill(state, step);
        };
    }
}
