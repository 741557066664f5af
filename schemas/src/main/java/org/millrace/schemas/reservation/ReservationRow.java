package org.millrace.schemas.reservation;

import org.millrace.schemas.envelope.Row;

/** What a job shard stores of reservations. */
public sealed interface ReservationRow extends Row permits Reservation {}
