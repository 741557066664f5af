package org.millrace.commands.job.reservation;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.reservation.Specs;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.Reservation.Stage;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.Waiter;

/** Changes to a reservation. One that its scheduler denies leaves it as it was. */
final class Alterations {
    private Alterations() {}

    static void alter(JobStep jobs, ReservationCommand.ReviseReservation command) {
        ReservationStep reservation =
                ReservationStep.forCaller(jobs, command.asked().id());
        Reservation was = requireSettled(reservation.get());
        ReservationSpec wanted = Specs.altered(was, command.asked().changes(), jobs.config(), jobs.now());
        if (wanted.asksTheSameAs(was.spec())) {
            jobs.step().emit(new ReservationEvent.ReservationAltered(was.with(wanted)));
            was.heldPlan().ifPresent(plan -> reservation.shapeQueue());
            jobs.step().answer(reservation.report(was.plan() == null ? "UNCONFIRMED" : "CONFIRMED"));
            return;
        }
        Plan plan = was.heldPlan().orElseThrow(() -> badState("it is not confirmed yet"));
        boolean disturbsJobs = !was.keepsRunningAs(wanted)
                || !wanted.request().equals(was.spec().request());
        if (was.stage() == Stage.RUNNING && command.hasJobs() && disturbsJobs) {
            throw PbsError.RESERVATION_NOT_EMPTY
                    .exception()
                    .advising("while it runs and has jobs, only its end can move");
        }
        propose(reservation, wanted, null, List.of(plan.partition()));
        if (command.asked().waitSeconds() == 0) {
            jobs.step().answer(reservation.report("ALTER REQUESTED"));
        } else {
            reservation.deferAnswer(command.asked().waitSeconds(), Waiter.Manner.REPORT);
        }
    }

    /** A manager chooses the vnodes in the scheduler's place. They must still be free. */
    static void confirmOn(JobStep jobs, ReservationCommand.ConfirmReservation command) {
        jobs.step().require(Role.MANAGER);
        ReservationStep reservation = ReservationStep.forCaller(jobs, command.id());
        Reservation was = requireSettled(reservation.get());
        if (was.stage() == Stage.OFFERED
                || was.stage() == Stage.RUNNING
                || !was.spec().hosts().isEmpty()) {
            throw badState("vnodes can be chosen only for an advance or standing reservation that waits");
        }
        List<String> partitions = was.heldPlan()
                .map(plan -> List.of(plan.partition()))
                .orElseGet(() -> Bidders.all(was.spec(), jobs.config()));
        propose(reservation, was.spec(), command.vnodes(), partitions);
        reservation.insistOnAnswer();
    }

    private static void propose(
            ReservationStep reservation, ReservationSpec wanted, @Nullable String vnodes, List<String> partitions) {
        Reservation was = reservation.get();
        reservation.tellWaiter("UNCONFIRMED");
        reservation
                .step()
                .emit(new ReservationEvent.ReservationOffered(
                        was.with(reservation.get().pending().altering(wanted))));
        reservation.book(wanted, vnodes, partitions);
    }

    private static Reservation requireSettled(Reservation reservation) {
        if (reservation.stage() == Stage.ENDING) {
            throw badState("it is being deleted");
        }
        if (reservation.pending().alteration() != null) {
            throw badState("an earlier change is still with its scheduler");
        }
        return reservation;
    }

    private static PbsException badState(String why) {
        return PbsError.BAD_STATE.exception().advising(why);
    }
}
