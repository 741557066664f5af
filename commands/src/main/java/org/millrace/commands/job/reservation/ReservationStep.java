package org.millrace.commands.job.reservation;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.state.ReservationTable;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.mail.ReservationMail;
import org.millrace.model.error.PbsError;
import org.millrace.model.reservation.ReservationId;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.reservation.BookingCommand;
import org.millrace.schemas.reservation.Pending;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.Reservation.Stage;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.ReservedQueueCommand;
import org.millrace.schemas.reservation.Waiter;

/** One decision about one reservation: what it is now, and the ways to tell others of it. */
final class ReservationStep {
    /** An answer must come before its client gives the request up. */
    private static final long LONGEST_WAIT_SECONDS = 50;

    private final ReservationTable table;
    private final Step step;
    private final ReservationMail mail;
    private final ReservationId id;

    ReservationStep(JobStep jobs, ReservationId id) {
        this.table = jobs.state().reservations();
        this.step = jobs.step();
        this.mail = new ReservationMail(jobs.state().outbox(), step);
        this.id = id;
    }

    /** For a user's request, which is refused unless the reservation is there and theirs to change. */
    static ReservationStep forCaller(JobStep jobs, ReservationId id) {
        Reservation found = jobs.state().reservations().find(id).orElseThrow(PbsError.UNKNOWN_RESERVATION::exception);
        Access.require(jobs.config(), jobs.step().caller(), found.owner());
        return new ReservationStep(jobs, id);
    }

    Step step() {
        return step;
    }

    ReservationMail mail() {
        return mail;
    }

    /** False once it has ended, even if its jobs have not. */
    boolean isLive() {
        return table.find(id).filter(found -> found.stage() != Stage.ENDING).isPresent();
    }

    Reservation get() {
        return table.find(id).orElseThrow();
    }

    void await(Pending pending) {
        if (!pending.equals(get().pending())) {
            step.emit(new ReservationEvent.PendingChanged(id, pending));
        }
    }

    /** Makes sure that unfinished business is taken up again by then. */
    void retryWithin(Duration delay) {
        Instant time = step.now().plus(delay);
        Instant planned = get().pending().retryAt();
        if (planned == null || planned.isAfter(time)) {
            await(get().pending().retryingAt(time));
        }
    }

    /** Leaves the current request unanswered until a scheduler has decided, or for this long. */
    void deferAnswer(long seconds, Waiter.Manner manner) {
        long bounded = Math.abs(Math.max(-LONGEST_WAIT_SECONDS, Math.min(seconds, LONGEST_WAIT_SECONDS)));
        await(get().pending().awaitedBy(new Waiter(step.defer(), step.now().plusSeconds(bounded), manner)));
    }

    void insistOnAnswer() {
        deferAnswer(LONGEST_WAIT_SECONDS, Waiter.Manner.INSIST);
    }

    /** As in {@code R22.head CONFIRMED}. */
    Answer report(String outcome) {
        return Answer.of(id.at(step.config().serverName()) + " " + outcome);
    }

    void tellWaiter(String outcome) {
        answerWaiter(report(outcome));
    }

    void tellWaiterOfDenial(String reason) {
        Waiter waiter = get().pending().waiter();
        boolean insists = waiter != null && waiter.manner() == Waiter.Manner.INSIST;
        answerWaiter(insists ? Answer.refusing(PbsError.RESERVATION_FAILED.saying(reason)) : report("DENIED"));
    }

    private void answerWaiter(Answer answer) {
        Waiter waiter = get().pending().waiter();
        if (waiter != null) {
            step.answer(waiter.origin(), answer);
            await(get().pending().awaitedBy(null));
        }
    }

    void shapeQueue() {
        step.send(Address.ADMISSION, new ReservedQueueCommand.ShapeQueue(id, QueueShape.of(get(), step.config())));
    }

    /** Tells its scheduler which occurrence it is at. */
    void advanceBooking() {
        Reservation reservation = get();
        reservation
                .heldPlan()
                .ifPresent(plan -> step.send(
                        Address.scheduler(plan.partition()),
                        new BookingCommand.AdvanceBooking(
                                id, reservation.current(), reservation.stage() == Stage.RUNNING)));
    }

    void cancelBooking(String partition) {
        step.send(Address.scheduler(partition), new BookingCommand.CancelBooking(id));
    }

    /** Asks the first of these partitions, which passes the request on if it must. */
    void book(ReservationSpec spec, @Nullable String vnodes, List<String> partitions) {
        Reservation reservation = get();
        step.send(
                Address.scheduler(partitions.get(0)),
                new BookingCommand.Book(
                        id,
                        spec,
                        reservation.current(),
                        reservation.keepsRunningAs(spec),
                        vnodes,
                        List.copyOf(partitions.subList(1, partitions.size()))));
    }
}
