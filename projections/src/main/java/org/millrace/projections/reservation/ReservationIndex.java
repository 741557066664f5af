package org.millrace.projections.reservation;

import java.util.Collection;
import java.util.Optional;
import org.millrace.model.reservation.ReservationId;
import org.millrace.projections.RowChange;
import org.millrace.schemas.reservation.Reservation;
import org.pcollections.TreePMap;

/** Every shard's reservations at one moment, by number. */
public record ReservationIndex(TreePMap<Long, Reservation> byNumber) {
    public static final ReservationIndex EMPTY = new ReservationIndex(TreePMap.empty());

    /** The index after one write of a job shard's appliers. */
    public ReservationIndex following(RowChange write) {
        if (write.after() instanceof Reservation stored) {
            return new ReservationIndex(byNumber.plus(stored.id().number(), stored));
        }
        return write.before() instanceof Reservation removed
                ? new ReservationIndex(byNumber.minus(removed.id().number()))
                : this;
    }

    public Collection<Reservation> all() {
        return byNumber.values();
    }

    public Optional<Reservation> find(ReservationId id) {
        return Optional.ofNullable(byNumber.get(id.number()))
                .filter(found -> found.id().equals(id));
    }
}
