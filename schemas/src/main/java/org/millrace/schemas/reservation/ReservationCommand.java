package org.millrace.schemas.reservation;

import org.millrace.model.access.Identity;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;

/** Commands for a job shard, about reservations. */
public sealed interface ReservationCommand extends Command {
    // From users

    /** What users may ask of a reservation's shard. */
    sealed interface ToShard extends ReservationCommand, UserCommand {
        ReservationId id();

        @Override
        default Address address() {
            return Address.job(id().number());
        }
    }

    record DeleteReservation(ReservationId id) implements ToShard {}

    /** @param vnodes as {@code (n1:ncpus=2)+(n2:ncpus=2)} */
    record ConfirmReservation(ReservationId id, String vnodes) implements ToShard {}

    // From admission

    record CreateReservation(ReservationId id, Identity owner, ReservationSpec spec, long waitSeconds)
            implements ReservationCommand {}

    /** @param hasJobs admission counts some in its queue */
    record ReviseReservation(ReservedQueueCommand.AlterReservation asked, boolean hasJobs)
            implements ReservationCommand {}

    /** Its queue is gone. */
    record ForgetReservation(ReservationId id) implements ReservationCommand {}

    /**
     * To every shard: delete the jobs in the queue of a reservation that has ended.
     *
     * @param after the last job number that was looked at, or -1
     */
    record ClearQueue(String queue, long after) implements ReservationCommand {}

    // From a scheduler

    record AcceptPlan(ReservationId id, Plan plan) implements ReservationCommand {}

    record AcceptDenial(ReservationId id, String reason) implements ReservationCommand {}

    /** The scheduler has moved the reservation, or found that it cannot. */
    record FollowPlan(ReservationId id, Plan plan) implements ReservationCommand {}

    /** No job of an occurrence before this one is left. */
    record NoteVacated(ReservationId id, int current) implements ReservationCommand {}

    /** To a job's shard: this allocation was made in an occurrence that has ended. */
    record EvictRun(long job, String partition, long allocation) implements ReservationCommand {}
}
