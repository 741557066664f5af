package org.millrace.schemas.reservation;

import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Event;

/** What admission has decided about reservations. */
public sealed interface ReservedQueueEvent extends Event {
    /** The reservation has its number, which no job will get. */
    record ReservationAdmitted(ReservationId id) implements ReservedQueueEvent {}
}
