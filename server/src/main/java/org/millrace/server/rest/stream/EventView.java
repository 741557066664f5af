package org.millrace.server.rest.stream;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.reservation.ReservationId;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.admission.AdmissionEvent;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.mail.MailEvent;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.suspension.WatchEvent;
import org.millrace.schemas.token.TokenEvent;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.events.Subjects;

/** What one caller may see of the log: what {@code qstat}, {@code pbsnodes} and {@code qmgr} would show them. */
final class EventView {
    private final Viewer viewer;
    private final boolean withInternals;
    private final LongFunction<Optional<Identity>> ownerOf;
    private final Predicate<Identity> seesJobsOf;
    private final Redaction redaction;

    /** @param withInternals admission's and the schedulers' bookkeeping too, which is only for managers */
    EventView(Viewer viewer, boolean withInternals, LongFunction<Optional<Identity>> ownerOf) {
        viewer.config().requireAccess(viewer.caller());
        if (withInternals && viewer.role() != Role.MANAGER) {
            throw PbsError.UNAUTHORIZED.exception().advising("only managers see internal events");
        }
        this.viewer = viewer;
        this.withInternals = withInternals;
        this.ownerOf = ownerOf;
        this.seesJobsOf = viewer.seesJobsOf();
        this.redaction = new Redaction(viewer);
    }

    /** The event with only what the caller may see; nothing if they may not see it at all. */
    Optional<LoggedEvent> permitted(LoggedEvent logged) {
        EventRecord record = logged.record();
        if (!(record.event() instanceof CommonEvent.Configured change)) {
            return isShown(logged) ? Optional.of(logged) : Optional.empty();
        }
        // Every shard repeats what admission decided.
        if (!logged.shard().equals(ShardId.ADMISSION)) {
            return Optional.empty();
        }
        CommonEvent.Configured shown =
                new CommonEvent.Configured(redaction.of(change.changed()), redaction.of(change.removed()));
        return shown.changed().isEmpty() && shown.removed().isEmpty()
                ? Optional.empty()
                : Optional.of(new LoggedEvent(
                        logged.shard(),
                        logged.offset(),
                        new EventRecord(record.sequence(), record.at(), record.by(), shown)));
    }

    ObjectNode toJson(LoggedEvent permitted) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("type", permitted.type());
        if (permitted.record().event() instanceof JobEvent.OfJob event) {
            json.put("job", event.job().at(viewer.config().serverName()));
        }
        reservationOf(permitted.record().event())
                .ifPresent(id -> json.put("reservation", id.at(viewer.config().serverName())));
        json.setAll(permitted.toJson());
        redaction.applyTo(json.path("event"));
        return json;
    }

    private static Optional<ReservationId> reservationOf(Event event) {
        if (event instanceof ReservationEvent.Described described) {
            return Optional.of(described.reservation().id());
        }
        return event instanceof ReservationEvent.ReservationRemoved removed
                ? Optional.of(removed.id())
                : Optional.empty();
    }

    private boolean isShown(LoggedEvent logged) {
        Event event = logged.record().event();
        if (event instanceof CommonEvent common) {
            return common instanceof CommonEvent.Answered answered
                    && answered.user().equals(viewer.caller().user());
        }
        if (isSecret(event)) {
            return false;
        }
        return switch (logged.shard().kind()) {
            case ADMISSION, SCHEDULER -> withInternals;
            case JOBS, NODES ->
                event instanceof JobEvent.OfJob own
                        ? sees(own.job())
                        : (event instanceof JobEvent
                                        || event instanceof WatchEvent
                                        || event instanceof MailEvent
                                        || event instanceof ReservationEvent.PendingChanged)
                                ? withInternals
                                : Subjects.of(logged.record()).jobs().stream().allMatch(this::sees);
        };
    }

    /** Tokens, whatever concerns hooks, and requests that are kept to be judged later. */
    private static boolean isSecret(Event event) {
        return event instanceof TokenEvent
                || event instanceof AdmissionEvent.ChangePostponed
                || event instanceof PartitionEvent.PartitionsAwaited
                || event.getClass().getName().contains("Hook");
    }

    private boolean sees(JobId job) {
        return ownerOf.apply(job.number()).filter(seesJobsOf).isPresent();
    }
}
