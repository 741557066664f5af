package org.millrace.commands.job.reservation;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.reservation.Specs;
import org.millrace.model.config.Config;
import org.millrace.schemas.reservation.Pending;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.Reservation.Stage;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.Waiter;

/** Offers reservations to schedulers, and takes in what they decide. */
final class Confirmations {
    /** A scheduler tries again when a vnode changes. This catches room that jobs have left. */
    static final Duration RECONFIRM_EVERY = Duration.ofSeconds(30);

    private Confirmations() {}

    static void create(JobStep jobs, ReservationCommand.CreateReservation command) {
        Instant now = jobs.now();
        jobs.step()
                .emit(new ReservationEvent.ReservationSubmitted(new Reservation(
                        command.id(),
                        command.owner(),
                        now,
                        now,
                        command.spec(),
                        Stage.UNOFFERED,
                        0,
                        null,
                        Pending.NOTHING)));
        ReservationStep reservation = new ReservationStep(jobs, command.id());
        if (!command.spec().hosts().isEmpty()) {
            reservation.insistOnAnswer();
        } else if (command.waitSeconds() == 0) {
            jobs.step().answer(reservation.report("UNCONFIRMED"));
        } else {
            reservation.deferAnswer(
                    command.waitSeconds(), command.waitSeconds() < 0 ? Waiter.Manner.GIVE_UP : Waiter.Manner.REPORT);
        }
        offerIfPossible(reservation);
    }

    static void offerIfPossible(ReservationStep reservation) {
        Reservation waiting = reservation.get();
        if (waiting.stage() != Stage.UNOFFERED || waiting.pending().alteration() != null) {
            return;
        }
        Config config = reservation.step().config();
        List<String> partitions = waiting.spec().hosts().isEmpty()
                ? Bidders.scheduling(waiting.spec(), config)
                : Bidders.all(waiting.spec(), config);
        if (!partitions.isEmpty()) {
            reservation.step().emit(new ReservationEvent.ReservationOffered(waiting.in(Stage.OFFERED)));
            reservation.book(waiting.spec(), null, partitions);
        }
    }

    static void confirmed(JobStep jobs, ReservationCommand.AcceptPlan command) {
        ReservationStep reservation = new ReservationStep(jobs, command.id());
        if (!reservation.isLive()) {
            reservation.cancelBooking(command.plan().partition());
            return;
        }
        Reservation was = reservation.get();
        ReservationSpec wanted = Objects.requireNonNullElse(was.pending().alteration(), was.spec())
                .selecting(command.plan().placement(was.current()).request());
        Reservation now = was.with(Specs.sizedBy(wanted, command.plan().placement(was.current()), jobs.config()))
                .in(was.keepsRunningAs(wanted) ? Stage.RUNNING : Stage.CONFIRMED)
                .with(command.plan())
                .with(was.pending().altering(null));
        jobs.step().emit(new ReservationEvent.ReservationConfirmed(now));
        if (was.plan() == null) {
            reservation.mail().confirmed(now);
        }
        reservation.shapeQueue();
        reservation.tellWaiter("CONFIRMED");
        watchHealth(reservation);
    }

    static void denied(JobStep jobs, ReservationCommand.AcceptDenial command) {
        ReservationStep reservation = new ReservationStep(jobs, command.id());
        if (!reservation.isLive()) {
            return;
        }
        reservation.tellWaiterOfDenial(command.reason());
        Reservation was = reservation.get();
        if (was.pending().alteration() == null) {
            Closing.end(reservation, null, command.reason());
        } else {
            jobs.step()
                    .emit(new ReservationEvent.AlterationDenied(
                            was.with(was.pending().altering(null)), command.reason()));
            offerIfPossible(reservation);
        }
    }

    static void replanned(JobStep jobs, ReservationCommand.FollowPlan command) {
        ReservationStep reservation = new ReservationStep(jobs, command.id());
        if (reservation.isLive()) {
            Reservation now = reservation.get().with(command.plan());
            jobs.step()
                    .emit(
                            command.plan().health() == Plan.Health.SOUND
                                    ? new ReservationEvent.ReservationConfirmed(now)
                                    : new ReservationEvent.ReservationDegraded(now));
            watchHealth(reservation);
        }
    }

    static void watchHealth(ReservationStep reservation) {
        if (reservation
                .get()
                .heldPlan()
                .filter(plan -> plan.health() != Plan.Health.SOUND)
                .isPresent()) {
            reservation.retryWithin(RECONFIRM_EVERY);
        }
    }
}
