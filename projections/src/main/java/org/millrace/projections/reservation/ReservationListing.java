package org.millrace.projections.reservation;

import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.resource.Durations;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.projections.query.FlatObject;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationSpec;

/** Answers queries for reservations from one snapshot. As in PBS, everyone sees them all. */
public final class ReservationListing {
    private final ReservationIndex reservations;
    private final Viewer viewer;
    private final LongFunction<String> ownerOf;

    /** PBS's states, with its numbers. */
    private enum State {
        RESV_UNCONFIRMED(1),
        RESV_CONFIRMED(2),
        RESV_RUNNING(5),
        RESV_BEING_DELETED(7),
        RESV_DEGRADED(10),
        RESV_BEING_ALTERED(11),
        RESV_IN_CONFLICT(12);

        private final int number;

        State(int number) {
            this.number = number;
        }
    }

    /** @param ownerOf gives the server instance for a reservation's number */
    public ReservationListing(ReservationIndex reservations, Viewer viewer, LongFunction<String> ownerOf) {
        this.reservations = reservations;
        this.viewer = viewer;
        this.ownerOf = ownerOf;
    }

    public Listing answer(Query query) {
        return FlatObject.listing(
                query,
                viewer,
                () -> reservations.all().stream().map(this::shown),
                name -> named(name).map(this::shown),
                PbsError.UNKNOWN_RESERVATION);
    }

    private Optional<Reservation> named(String name) {
        try {
            return reservations.find(ReservationId.parse(name, viewer.config()::isThisServer));
        } catch (PbsException notOurs) {
            return Optional.empty();
        }
    }

    private FlatObject shown(Reservation reservation) {
        String server = viewer.config().serverName();
        SortedMap<String, String> values = new TreeMap<>(reservation.spec().attributes());
        values.put("Reserve_Owner", reservation.owner().toString());
        values.put("reserve_state", state(reservation).name());
        values.put("reserve_substate", Integer.toString(trouble(reservation).orElse(state(reservation)).number));
        values.put("queue", reservation.id().queue());
        values.put("server", server);
        values.put("Submit_Host", reservation.owner().host());
        values.put("Variable_List.PBS_O_LOGNAME", reservation.owner().user());
        values.put("Variable_List.PBS_O_HOST", reservation.owner().host());
        reservation.spec().attribute("reserve_timezone").ifPresent(zone -> values.put("Variable_List.PBS_TZID", zone));
        reservation.authorizedUsers(false).ifPresent(users -> values.put("Authorized_Users", users));
        reservation.spec().request().resources().forEach((name, value) -> values.put("Resource_List." + name, value));
        addAlternatives(reservation.spec(), values);
        addTimes(reservation, values);
        Optional.ofNullable(reservation.plan()).ifPresent(plan -> {
            values.put(
                    "resv_nodes",
                    viewer.view(plan.placement(reservation.current())).execVnode());
            values.put("partition", plan.partition());
        });
        String owner = ownerOf.apply(reservation.id().number());
        values.put("owning_server_info", owner);
        values.put("server_instance_id", owner);
        return new FlatObject(reservation.id().at(server), values);
    }

    private void addAlternatives(ReservationSpec spec, SortedMap<String, String> values) {
        if (spec.requests().size() > 1) {
            values.put(Alternatives.COUNT, Integer.toString(spec.requests().size()));
            Alternatives.listed(spec.requests(), viewer::seesResource)
                    .forEach((number, argument) -> values.put(Alternatives.LIST + "." + number, argument));
        }
        if (spec.selected() != null) {
            values.put(Alternatives.SELECTED, Integer.toString(spec.requestIndex() + 1));
            values.put(Alternatives.SELECTED_SPEC, Alternatives.selectOf(spec.request()));
        }
    }

    private static void addTimes(Reservation reservation, SortedMap<String, String> values) {
        Occurrence occurrence = reservation.occurrence();
        values.put("reserve_start", Long.toString(occurrence.start().getEpochSecond()));
        values.put("reserve_end", Long.toString(occurrence.end().getEpochSecond()));
        values.put("reserve_duration", Long.toString(occurrence.seconds()));
        values.put("Resource_List.walltime", Durations.format(occurrence.seconds()));
        values.put("ctime", Long.toString(reservation.createdAt().getEpochSecond()));
        values.put("mtime", Long.toString(reservation.modifiedAt().getEpochSecond()));
        values.put(
                "reserve_count",
                Integer.toString(reservation.spec().occurrences().size()));
        if (reservation.id().sort() == ReservationId.Sort.STANDING) {
            values.put("reserve_index", Integer.toString(reservation.current() + 1));
        }
    }

    private static State state(Reservation reservation) {
        if (reservation.plan() != null && reservation.pending().alteration() != null) {
            return State.RESV_BEING_ALTERED;
        }
        return switch (reservation.stage()) {
            case UNOFFERED, OFFERED -> State.RESV_UNCONFIRMED;
            case CONFIRMED -> trouble(reservation).isPresent() ? State.RESV_DEGRADED : State.RESV_CONFIRMED;
            case RUNNING -> State.RESV_RUNNING;
            case ENDING -> State.RESV_BEING_DELETED;
        };
    }

    private static Optional<State> trouble(Reservation reservation) {
        return reservation
                .heldPlan()
                .map(Plan::health)
                .filter(health -> health != Plan.Health.SOUND)
                .map(health -> health == Plan.Health.DEGRADED ? State.RESV_DEGRADED : State.RESV_IN_CONFLICT);
    }
}
