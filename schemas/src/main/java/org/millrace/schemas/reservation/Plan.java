package org.millrace.schemas.reservation;

import java.util.List;
import org.millrace.schemas.scheduler.Allocation;

/**
 * The vnodes that a scheduler has promised a reservation.
 *
 * @param placements each distinct one once, since most occurrences get the same
 * @param chosen for each occurrence, an index into {@code placements}
 */
public record Plan(String partition, List<Allocation> placements, List<Integer> chosen, Health health) {
    /** Whether the promise can be kept. */
    public enum Health {
        SOUND,
        /** A vnode is out of service, and nothing has been found in its place. */
        DEGRADED,
        /** Maintenance has taken a vnode, and nothing has been found in its place. */
        IN_CONFLICT
    }

    public static Plan of(String partition, List<Allocation> byOccurrence, Health health) {
        List<Allocation> distinct = byOccurrence.stream().distinct().toList();
        return new Plan(
                partition,
                distinct,
                byOccurrence.stream().map(distinct::indexOf).toList(),
                health);
    }

    public Allocation placement(int occurrence) {
        return placements.get(chosen.get(occurrence));
    }

    public List<Allocation> byOccurrence() {
        return chosen.stream().map(placements::get).toList();
    }

    /** The distinct placements of this occurrence and the later ones. */
    public List<Allocation> placementsFrom(int occurrence) {
        return chosen.stream().skip(occurrence).distinct().map(placements::get).toList();
    }
}
