package org.millrace.schemas.reservation;

import org.jspecify.annotations.Nullable;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Event;

/** What has happened to the reservations of a job shard. */
public sealed interface ReservationEvent extends Event {
    /** An event that carries the whole reservation, as it now is. */
    sealed interface Described extends ReservationEvent {
        Reservation reservation();
    }

    record ReservationSubmitted(Reservation reservation) implements Described {}

    /** A scheduler has been asked to confirm it, or a change to it. */
    record ReservationOffered(Reservation reservation) implements Described {}

    /** For the first time, after a change, or on other vnodes. */
    record ReservationConfirmed(Reservation reservation) implements Described {}

    record ReservationDegraded(Reservation reservation) implements Described {}

    /** A change that needed no scheduler. */
    record ReservationAltered(Reservation reservation) implements Described {}

    record AlterationDenied(Reservation reservation, String reason) implements Described {}

    record OccurrenceBegan(Reservation reservation) implements Described {}

    /** One that was not the last. */
    record OccurrenceEnded(Reservation reservation) implements Described {}

    /** @param requestor null if it is the server's doing */
    record ReservationEnded(
            Reservation reservation, @Nullable String requestor, String reason) implements Described {}

    /** Only what its shard waits for has changed. */
    record PendingChanged(ReservationId id, Pending pending) implements ReservationEvent {}

    /** Its jobs and its queue are gone. */
    record ReservationRemoved(ReservationId id) implements ReservationEvent {}
}
