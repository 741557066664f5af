package org.millrace.schemas.reservation;

import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Row;

/** What a scheduler stores of reservations. */
public sealed interface BookingRow extends Row {
    /**
     * A confirmed reservation.
     *
     * @param current the occurrence that is running or comes next
     * @param firstAllocation its queue's allocations with lower ids are left from earlier occurrences
     */
    record Promise(
            ReservationId id, ReservationSpec spec, Plan plan, int current, boolean running, long firstAllocation)
            implements BookingRow {
        public Promise with(Plan changed) {
            return new Promise(id, spec, changed, current, running, firstAllocation);
        }

        public boolean isMaintenance() {
            return id.sort() == ReservationId.Sort.MAINTENANCE;
        }
    }
}
