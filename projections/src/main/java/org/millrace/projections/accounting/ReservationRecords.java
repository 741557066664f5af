package org.millrace.projections.accounting;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.Durations;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationEvent;

/** Derives the accounting records of reservations from their shard's events. */
public final class ReservationRecords {
    private ReservationRecords() {}

    public static Optional<AccountingRecord> of(ReservationEvent.Described event, Instant at, String server) {
        Reservation reservation = event.reservation();
        BiFunction<Character, Fields, Optional<AccountingRecord>> record = (type, fields) ->
                Optional.of(new AccountingRecord(at, type, reservation.id().at(server), fields.toString()));
        if (event instanceof ReservationEvent.ReservationSubmitted) {
            return record.apply('U', submitted(reservation));
        }
        if (event instanceof ReservationEvent.ReservationConfirmed) {
            return record.apply('Y', confirmed(reservation, server));
        }
        if (event instanceof ReservationEvent.OccurrenceBegan) {
            return record.apply('B', began(reservation));
        }
        if (event instanceof ReservationEvent.ReservationEnded ended) {
            String requestor = Objects.requireNonNullElse(ended.requestor(), "Server@" + server);
            return record.apply(ended.requestor() == null ? 'K' : 'k', new Fields().add("requestor", requestor));
        }
        return Optional.empty();
    }

    private static Fields submitted(Reservation reservation) {
        Fields fields = new Fields().add("requestor", reservation.owner().toString());
        // The rule's semicolons would add parts to the record.
        reservation.spec().attribute("reserve_rrule").ifPresent(rule -> fields.add("recurrence_rrule", rule));
        reservation.spec().attribute("reserve_timezone").ifPresent(zone -> fields.add("timezone", zone));
        return fields;
    }

    private static Fields confirmed(Reservation reservation, String server) {
        Fields fields = new Fields()
                .add("requestor", "Scheduler@" + server)
                .add("start", reservation.occurrence().start())
                .add("end", reservation.occurrence().end())
                .add("nodes", nodes(reservation));
        return reservation.id().sort() == ReservationId.Sort.STANDING
                ? fields.add("count", reservation.spec().occurrences().size())
                : fields;
    }

    private static Fields began(Reservation reservation) {
        Occurrence occurrence = reservation.occurrence();
        Fields fields = new Fields()
                .add("owner", reservation.owner().toString())
                .add("name", reservation.spec().attribute("Reserve_Name").orElseThrow())
                .add("queue", reservation.id().queue())
                .add("ctime", reservation.createdAt())
                .add("start", occurrence.start())
                .add("end", occurrence.end())
                .add("duration", occurrence.seconds())
                .add("nodes", nodes(reservation));
        reservation.authorizedUsers(false).ifPresent(users -> fields.add("Authorized_Users", users));
        Stream.of("Authorized_Groups", "Authorized_Hosts")
                .forEach(name -> reservation.spec().attribute(name).ifPresent(list -> fields.add(name, list)));
        SortedMap<String, String> resources =
                new TreeMap<>(reservation.spec().request().resources());
        resources.put("walltime", Durations.format(occurrence.seconds()));
        return fields.addAll("Resource_List", resources);
    }

    private static String nodes(Reservation reservation) {
        return reservation
                .heldPlan()
                .orElseThrow()
                .placement(reservation.current())
                .execVnode();
    }
}
