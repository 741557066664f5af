package org.millrace.commands.job.reservation;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.reservation.Pending;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservedQueueCommand;

/** Ends a reservation: its vnodes go back at once, then its jobs go, then its queue, and last the reservation. */
final class Closing {
    private static final long LONGEST_PAUSE_SECONDS = 30;

    private Closing() {}

    /** If it has no jobs, the answer comes once it is gone. */
    static void delete(JobStep jobs, ReservationCommand.DeleteReservation command) {
        ReservationStep reservation = ReservationStep.forCaller(jobs, command.id());
        if (reservation.isLive()) {
            end(reservation, jobs.step().caller().toString(), "it was deleted");
        }
    }

    static void end(ReservationStep reservation, @Nullable String requestor, String reason) {
        reservation.tellWaiter("DELETED");
        Reservation was = reservation.get();
        reservation
                .step()
                .emit(new ReservationEvent.ReservationEnded(
                        was.in(Reservation.Stage.ENDING).with(Pending.NOTHING), requestor, reason));
        if (requestor == null && was.plan() != null) {
            reservation.mail().periodEnded(was);
        } else {
            reservation.mail().removed(was, requestor == null ? reason : "Deleted at request of " + requestor);
        }
        was.heldPlan().ifPresent(plan -> reservation.cancelBooking(plan.partition()));
        closeQueue(reservation);
    }

    /** Each try has every shard look through its jobs, so the pauses between tries double. */
    static void closeQueue(ReservationStep reservation) {
        Step step = reservation.step();
        Reservation ending = reservation.get();
        step.handOver(Address.ADMISSION, new ReservedQueueCommand.CloseQueue(ending.id()));
        long since = Duration.between(ending.modifiedAt(), step.now()).toSeconds();
        reservation.retryWithin(Duration.ofSeconds(Math.max(1, Math.min(since, LONGEST_PAUSE_SECONDS))));
    }

    static void forget(JobStep jobs, ReservationCommand.ForgetReservation command) {
        if (jobs.state().reservations().find(command.id()).isPresent()) {
            jobs.step().emit(new ReservationEvent.ReservationRemoved(command.id()));
        }
    }
}
