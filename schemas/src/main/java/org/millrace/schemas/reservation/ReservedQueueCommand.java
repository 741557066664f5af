package org.millrace.schemas.reservation;

import java.util.List;
import java.util.SortedMap;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;

/** Commands for admission, which numbers reservations and keeps their queues. */
public sealed interface ReservedQueueCommand extends Command {
    /** What users may ask of admission about reservations. */
    sealed interface ToAdmission extends ReservedQueueCommand, UserCommand {
        @Override
        default Address address() {
            return Address.ADMISSION;
        }
    }

    /**
     * A new reservation. Its shard answers with its id and state.
     *
     * @param attributes by PBS name, with resources as {@code Resource_List.NAME}
     * @param destination the queue whose partition and vnodes it is confined to; empty for none
     * @param hosts for a maintenance reservation
     * @param waitSeconds how long the answer waits for a scheduler. If negative, it is then deleted unless confirmed
     * @param requests if any, its alternatives. Resources among the attributes then go to each that lacks them
     */
    record SubmitReservation(
            SortedMap<String, String> attributes,
            String destination,
            List<String> hosts,
            long waitSeconds,
            List<SortedMap<String, String>> requests)
            implements ToAdmission {}

    record AlterReservation(ReservationId id, SortedMap<String, String> changes, long waitSeconds)
            implements ToAdmission {}

    /** From the reservation's shard: give its queue these values. An empty one unsets. */
    record ShapeQueue(ReservationId id, SortedMap<String, String> attributes) implements ReservedQueueCommand {}

    /** From the reservation's shard: remove its queue if that is empty, and else have its jobs deleted. */
    record CloseQueue(ReservationId id) implements ReservedQueueCommand {}
}
