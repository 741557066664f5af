package org.millrace.schemas.reservation;

import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Event;

/** What a scheduler has decided about reservations. */
public sealed interface BookingEvent extends Event {
    /** Adds a reservation to the calendar, or replaces the one with its id. */
    record Booked(BookingRow.Promise promise) implements BookingEvent {}

    record BookingAdvanced(ReservationId id, int current, boolean running) implements BookingEvent {}

    record BookingCancelled(ReservationId id) implements BookingEvent {}
}
