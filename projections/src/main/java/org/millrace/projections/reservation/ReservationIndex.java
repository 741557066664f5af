package org.millrace.projections.reservation;

import java.util.Collection;
import java.util.Optional;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.projections.RowChange;
import org.millrace.projections.load.Loads;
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

    /** The loads of jobs, with what running reservations hold added to the whole. */
    public Loads addedTo(Loads ofJobs, ResourceCatalog catalog) {
        Loads loads = ofJobs;
        for (Reservation reservation : all()) {
            if (reservation.stage() == Reservation.Stage.RUNNING) {
                loads = loads.reserving(
                        reservation.id().queue(), reservation.spec().request().consumed(catalog));
            }
        }
        return loads;
    }

    public Optional<Reservation> find(ReservationId id) {
        return Optional.ofNullable(byNumber.get(id.number()))
                .filter(found -> found.id().equals(id));
    }
}
