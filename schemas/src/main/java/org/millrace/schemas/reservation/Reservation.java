package org.millrace.schemas.reservation;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.ValueType;

/**
 * A reservation as its shard stores it.
 *
 * @param current the occurrence that is running or comes next, from 0
 * @param plan null until it is confirmed
 */
public record Reservation(
        ReservationId id,
        Identity owner,
        Instant createdAt,
        Instant modifiedAt,
        ReservationSpec spec,
        Stage stage,
        int current,
        @Nullable Plan plan,
        Pending pending)
        implements ReservationRow {
    /** Where a reservation is in its life. */
    public enum Stage {
        /** No sched that could take it has scheduling on. */
        UNOFFERED,
        OFFERED,
        CONFIRMED,
        RUNNING,
        /** It holds nothing any more, and goes once its jobs have. */
        ENDING
    }

    public Occurrence occurrence() {
        return spec.occurrences().get(current);
    }

    /** Its plan, for as long as a scheduler keeps to it. */
    public Optional<Plan> heldPlan() {
        return Optional.ofNullable(plan).filter(held -> stage != Stage.ENDING);
    }

    /** Whether it is running, and would go on running with this spec. */
    public boolean keepsRunningAs(ReservationSpec wanted) {
        return stage == Stage.RUNNING
                && wanted.occurrences().get(current).start().equals(occurrence().start());
    }

    /** When its stage next changes by itself. The clock waits while a change is with its scheduler. */
    public Optional<Instant> turningPoint() {
        if (stage == Stage.ENDING || pending.alteration() != null) {
            return Optional.empty();
        }
        return Optional.of(
                stage == Stage.CONFIRMED ? occurrence().start() : occurrence().end());
    }

    /** When its shard next has something to do for it. */
    public Optional<Instant> deadline() {
        return Stream.of(
                        turningPoint(),
                        Optional.ofNullable(pending.waiter()).map(Waiter::until),
                        Optional.ofNullable(pending.retryAt()))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /**
     * Who may send it jobs. Its owner is among them unless named otherwise. Empty if only groups are given.
     *
     * @param fromAnyHost the owner is the same user on every host
     */
    public Optional<String> authorizedUsers(boolean fromAnyHost) {
        Optional<String> given = spec.attribute("Authorized_Users");
        String own = fromAnyHost ? owner.user() : owner.toString();
        if (given.isEmpty()) {
            return spec.attribute("Authorized_Groups").isPresent() ? Optional.empty() : Optional.of(own);
        }
        boolean namesOwner = ValueType.items(given.get()).stream()
                .anyMatch(entry -> entry.replaceAll("^[+-]|@.*", "").equals(owner.user()));
        return namesOwner ? given : Optional.of(given.get() + "," + own);
    }

    public Reservation in(Stage next) {
        return new Reservation(id, owner, createdAt, modifiedAt, spec, next, current, plan, pending);
    }

    public Reservation atNextOccurrence() {
        return new Reservation(id, owner, createdAt, modifiedAt, spec, Stage.CONFIRMED, current + 1, plan, pending);
    }

    public Reservation modified(Instant at) {
        return new Reservation(id, owner, createdAt, at, spec, stage, current, plan, pending);
    }

    public Reservation with(ReservationSpec changed) {
        return new Reservation(id, owner, createdAt, modifiedAt, changed, stage, current, plan, pending);
    }

    public Reservation with(Plan changed) {
        return new Reservation(id, owner, createdAt, modifiedAt, spec, stage, current, changed, pending);
    }

    public Reservation with(Pending changed) {
        return new Reservation(id, owner, createdAt, modifiedAt, spec, stage, current, plan, changed);
    }
}
