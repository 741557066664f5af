package org.millrace.schemas.reservation;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Command;

/** Commands for a scheduler, from the shards of reservations. */
public sealed interface BookingCommand extends Command {
    /**
     * Confirm a new reservation, or a change to one that is booked here.
     *
     * @param running its current occurrence is under way, and stays so
     * @param vnodes where it is to be; null lets the scheduler choose
     * @param further the partitions to pass it on to, in turn, if this one cannot take it
     */
    record Book(
            ReservationId id,
            ReservationSpec spec,
            int current,
            boolean running,
            @Nullable String vnodes,
            List<String> further)
            implements BookingCommand {}

    /** The reservation is at this point of its life. The scheduler also takes up whatever is left to do for it. */
    record AdvanceBooking(ReservationId id, int current, boolean running) implements BookingCommand {}

    record CancelBooking(ReservationId id) implements BookingCommand {}
}
