package org.millrace.commands.job.state;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.reservation.ReservationId;
import org.millrace.owner.Rules;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.reservation.Pending;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationEvent;

/** The reservations of one shard. They are few, and their deadlines are asked for after every command. */
public final class ReservationTable {
    private final Table<Reservation> rows;
    private final SortedMap<Long, Reservation> byNumber = new TreeMap<>();
    private final Timetable deadlines;

    ReservationTable(Store store) {
        rows = new Table<>(store, "reservation", Reservation.class);
        rows.all().forEach(row -> byNumber.put(row.id().number(), row));
        deadlines = new Timetable(store, "reservation-time");
    }

    static void addTo(Rules.Builder<JobState> rules) {
        Rules.Applier<JobState, ReservationEvent.Described> described = (state, event, at) ->
                state.reservations().put(event.reservation().modified(at));
        rules.apply(ReservationEvent.ReservationSubmitted.class, described::apply)
                .apply(ReservationEvent.ReservationOffered.class, described::apply)
                .apply(ReservationEvent.ReservationConfirmed.class, described::apply)
                .apply(ReservationEvent.ReservationDegraded.class, described::apply)
                .apply(ReservationEvent.ReservationAltered.class, described::apply)
                .apply(ReservationEvent.AlterationDenied.class, described::apply)
                .apply(ReservationEvent.OccurrenceBegan.class, described::apply)
                .apply(ReservationEvent.OccurrenceEnded.class, described::apply)
                .apply(ReservationEvent.ReservationEnded.class, described::apply)
                .apply(
                        ReservationEvent.PendingChanged.class,
                        (state, event, at) -> state.reservations().await(event.id(), event.pending()))
                .apply(
                        ReservationEvent.ReservationRemoved.class,
                        (state, event, at) -> state.reservations().remove(event.id()));
    }

    public Optional<Reservation> find(ReservationId id) {
        return find(id.number()).filter(found -> found.id().equals(id));
    }

    public Optional<Reservation> find(long number) {
        return Optional.ofNullable(byNumber.get(number));
    }

    /** By number. */
    public List<Reservation> all() {
        return List.copyOf(byNumber.values());
    }

    /** The reservations, by when each next needs attention. */
    public Timetable deadlines() {
        return deadlines;
    }

    private void await(ReservationId id, Pending pending) {
        put(find(id).orElseThrow().with(pending));
    }

    private void put(Reservation reservation) {
        long number = reservation.id().number();
        find(number).flatMap(Reservation::deadline).ifPresent(time -> deadlines.remove(time, number));
        reservation.deadline().ifPresent(time -> deadlines.add(time, number));
        byNumber.put(number, reservation);
        rows.put(Key.of(number), reservation);
    }

    private void remove(ReservationId id) {
        find(id).flatMap(Reservation::deadline).ifPresent(time -> deadlines.remove(time, id.number()));
        byNumber.remove(id.number());
        rows.remove(Key.of(id.number()));
    }
}
