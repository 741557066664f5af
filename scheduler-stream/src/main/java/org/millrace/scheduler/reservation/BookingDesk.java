package org.millrace.scheduler.reservation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.reservation.ReservationId;
import org.millrace.owner.Step;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.reservation.BookingCommand;
import org.millrace.schemas.reservation.BookingCommand.Book;
import org.millrace.schemas.reservation.BookingEvent;
import org.millrace.schemas.reservation.BookingRow.Promise;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** Confirms or denies reservations and changes to them, and follows them through their occurrences. */
public final class BookingDesk {
    private final Promises promises;
    private final Calendar calendar;
    private final Step step;

    public BookingDesk(Promises promises, Calendar calendar, Step step) {
        this.promises = promises;
        this.calendar = calendar;
        this.step = step;
    }

    public void book(Book asked) {
        List<String> reasons = new ArrayList<>();
        for (ReservationSpec option : asked.spec().options()) {
            Book one = new Book(asked.id(), option, asked.current(), asked.running(), asked.vnodes(), asked.further());
            Plan plan;
            try {
                plan = plan(one);
            } catch (PbsException denial) {
                reasons.add(denial.getMessage() + (denial.advice().isEmpty() ? "" : ": " + denial.advice()));
                continue;
            }
            confirm(one, plan);
            return;
        }
        passOn(asked, reasons.get(0));
    }

    private void confirm(Book asked, Plan plan) {
        long firstAllocation =
                promises.find(asked.id()).map(Promise::firstAllocation).orElse(0L);
        step.emit(new BookingEvent.Booked(
                new Promise(asked.id(), asked.spec(), plan, asked.current(), asked.running(), firstAllocation)));
        step.send(Address.job(asked.id().number()), new ReservationCommand.AcceptPlan(asked.id(), plan));
    }

    public void advance(BookingCommand.AdvanceBooking command) {
        ReservationId id = command.id();
        promises.find(id).ifPresent(was -> {
            if (was.current() != command.current() || was.running() != command.running()) {
                step.emit(new BookingEvent.BookingAdvanced(id, command.current(), command.running()));
            }
            evictLeftovers(promises.find(id).orElseThrow());
        });
    }

    public void cancel(BookingCommand.CancelBooking command) {
        if (promises.find(command.id()).isPresent()) {
            step.emit(new BookingEvent.BookingCancelled(command.id()));
        }
    }

    /** Its shard asks again until none is left, since a start that is still on its way cannot be evicted yet. */
    private void evictLeftovers(Promise promise) {
        List<Holding> leftovers = jobsOf(promise.id(), calendar.ledger())
                .filter(holding -> holding.id() < promise.firstAllocation())
                .toList();
        leftovers.forEach(holding -> step.send(
                Address.job(holding.job().number()),
                new ReservationCommand.EvictRun(
                        holding.job().number(), step.shard().partition(), holding.id())));
        if (leftovers.isEmpty()) {
            step.send(
                    Address.job(promise.id().number()),
                    new ReservationCommand.NoteVacated(promise.id(), promise.current()));
        }
    }

    static Stream<Holding> jobsOf(ReservationId id, Ledger ledger) {
        return ledger.holdings().stream()
                .filter(holding -> holding.holder().queue().equals(id.queue()));
    }

    private void passOn(Book asked, String reason) {
        List<String> further = asked.further();
        if (further.isEmpty()) {
            step.send(Address.job(asked.id().number()), new ReservationCommand.AcceptDenial(asked.id(), reason));
        } else {
            step.send(
                    Address.scheduler(further.get(0)),
                    new Book(
                            asked.id(),
                            asked.spec(),
                            asked.current(),
                            asked.running(),
                            asked.vnodes(),
                            List.copyOf(further.subList(1, further.size()))));
        }
    }

    /** Throws the reason if there is none. */
    private Plan plan(Book asked) {
        String partition = step.shard().partition();
        Siting siting = new Siting(calendar, partition, asked.id(), asked.spec());
        List<Allocation> placements = new ArrayList<>();
        if (!asked.spec().hosts().isEmpty()) {
            placements.add(siting.wholeHosts()
                    .orElseThrow(() -> denial("Host with resources not found: no one partition has "
                            + String.join(", ", asked.spec().hosts()))));
        }
        while (placements.size() < asked.spec().occurrences().size()) {
            placements.add(place(asked, placements, siting));
        }
        Plan plan = Plan.of(partition, placements, Plan.Health.SOUND);
        if (!Siting.fitsRecord(plan)) {
            throw denial("Its lists of vnodes are too long to store");
        }
        return plan;
    }

    /** The placement of the occurrence that follows those that are placed. */
    private Allocation place(Book asked, List<Allocation> placed, Siting siting) {
        int index = placed.size();
        Occurrence occurrence = asked.spec().occurrences().get(index);
        Optional<Promise> before = promises.find(asked.id());
        if (index < asked.current()) {
            return before.orElseThrow().plan().placement(index);
        }
        Supplier<PbsException> noRoom =
                () -> denial("The resources are not free from " + occurrence.start() + " to " + occurrence.end());
        if (asked.vnodes() != null) {
            return Optional.of(siting.named(asked.vnodes(), step.config().resources()))
                    .filter(named -> siting.isFree(named, occurrence))
                    .orElseThrow(noRoom);
        }
        Optional<Allocation> kept = before.filter(
                        was -> was.spec().request().equals(asked.spec().request()))
                .filter(was -> was.spec().occurrences().get(index).covers(occurrence)
                        || siting.isFree(
                                was.plan().placement(index),
                                gained(was.spec().occurrences().get(index), occurrence)))
                .map(was -> was.plan().placement(index));
        boolean hasJobs = index == asked.current()
                && before.filter(Promise::running).isPresent()
                && jobsOf(asked.id(), calendar.ledger()).findAny().isPresent();
        if (hasJobs) {
            return kept.filter(same -> asked.running()).orElseThrow(noRoom);
        }
        return kept.or(() -> index > asked.current()
                        ? Optional.of(placed.get(index - 1)).filter(last -> siting.isFree(last, occurrence))
                        : Optional.empty())
                .or(() -> siting.find(occurrence))
                .orElseThrow(noRoom);
    }

    /** If it only ends later, just the added time must be free: until then its own jobs may be using it. */
    private static Occurrence gained(Occurrence was, Occurrence wanted) {
        return wanted.start().equals(was.start()) ? new Occurrence(was.end(), wanted.end()) : wanted;
    }

    private static PbsException denial(String reason) {
        return PbsError.RESERVATION_FAILED.saying(reason);
    }
}
