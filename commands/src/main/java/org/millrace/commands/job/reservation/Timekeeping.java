package org.millrace.commands.job.reservation;

import java.time.Duration;
import java.time.Instant;
import org.millrace.commands.job.step.JobStep;
import org.millrace.owner.Step;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.Reservation.Stage;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.Waiter;

/** What happens to a reservation because time has passed. */
final class Timekeeping {
    private static final Duration EVICT_EVERY = Duration.ofSeconds(5);

    private Timekeeping() {}

    static void attend(ReservationStep reservation) {
        Instant now = reservation.step().now();
        Waiter waiter = reservation.get().pending().waiter();
        if (waiter != null && !waiter.until().isAfter(now)) {
            stopWaiting(reservation, waiter);
        }
        if (reservation.get().turningPoint().filter(time -> !time.isAfter(now)).isPresent()) {
            turn(reservation);
        }
        Instant retryAt = reservation.get().pending().retryAt();
        if (retryAt != null && !retryAt.isAfter(now)) {
            retry(reservation);
        }
    }

    static void vacated(JobStep jobs, ReservationCommand.NoteVacated command) {
        ReservationStep reservation = new ReservationStep(jobs, command.id());
        if (reservation.isLive() && reservation.get().current() == command.current()) {
            reservation.await(reservation.get().pending().withLeftovers(false));
        }
    }

    private static void stopWaiting(ReservationStep reservation, Waiter waiter) {
        if (waiter.manner() == Waiter.Manner.GIVE_UP) {
            Closing.end(reservation, null, "it was not confirmed in time");
        } else {
            reservation.tellWaiter(reservation.get().plan() == null ? "UNCONFIRMED" : "ALTER REQUESTED");
        }
    }

    /** An occurrence that passed while the cluster was down never begins. */
    private static void turn(ReservationStep reservation) {
        Reservation was = reservation.get();
        Step step = reservation.step();
        if (was.occurrence().end().isAfter(step.now())) {
            step.emit(new ReservationEvent.OccurrenceBegan(was.in(Stage.RUNNING)));
            reservation.mail().began(was);
        } else if (was.plan() != null
                && was.current() + 1 < was.spec().occurrences().size()) {
            step.emit(new ReservationEvent.OccurrenceEnded(
                    was.atNextOccurrence().with(was.pending().withLeftovers(true))));
            reservation.mail().periodEnded(was);
            reservation.retryWithin(EVICT_EVERY);
        } else {
            Closing.end(reservation, null, was.plan() == null ? "it was not confirmed in time" : "its time is over");
            return;
        }
        reservation.advanceBooking();
        reservation.shapeQueue();
    }

    private static void retry(ReservationStep reservation) {
        reservation.await(reservation.get().pending().retryingAt(null));
        if (!reservation.isLive()) {
            Closing.closeQueue(reservation);
            return;
        }
        if (reservation.get().pending().leftovers()) {
            reservation.retryWithin(EVICT_EVERY);
        }
        Confirmations.watchHealth(reservation);
        // While a change is with the scheduler, the stage here may be behind the one there.
        if (reservation.get().pending().retryAt() != null
                && reservation.get().pending().alteration() == null) {
            reservation.advanceBooking();
        }
    }
}
