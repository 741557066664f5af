package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.codec.JsonSchemas;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.topic.Codecs;
import org.millrace.server.events.EventFilter;
import org.millrace.server.rest.format.Schemas;
import org.millrace.server.rest.stream.EventStreams;
import org.millrace.server.rest.stream.Subscription;

/** {@code GET events}. */
final class EventsRoute {
    private static final String LAST_ID = "Last-Event-ID";

    private EventsRoute() {}

    static Operation operation() {
        List<Parameter> parameters = List.of(
                Parameter.header(LAST_ID, "Resume after this event, whatever `from` says."),
                Parameter.text("from", "`start`, `now` (the default), a time, or the id of an event."),
                Parameter.list("job", "Events of any of these jobs."),
                Parameter.list("node", "Events that name any of these nodes."),
                Parameter.list("user", "What any of these users asked for, and what happens to their jobs."),
                Parameter.of(
                        "type", Schemas.listOf(Schemas.words(EventFilter.allTypes())), "Events of any of these types."),
                Parameter.flag("internal", "The bookkeeping of admission and the schedulers too. For managers."),
                Parameter.flag("follow", "False ends the stream after the events that there are now."));
        ObjectNode stream = Schemas.typed("string").put("description", "The data of each event is an `Event`.");
        return Operation.get(
                "events",
                "Follow the events, as a server-sent stream",
                parameters,
                Map.of(EventStreams.MEDIA_TYPE, stream),
                EventsRoute::open);
    }

    /** {@code Event}, and every record that it may hold. */
    static ObjectNode schemas() {
        JsonSchemas records = new JsonSchemas(Schemas.PREFIX);
        ObjectNode anyEvent = JsonNodeFactory.instance.objectNode();
        for (OwnerKind kind : OwnerKind.values()) {
            String envelope =
                    records.of(Codecs.events(kind)).path("$ref").asText().substring(Schemas.PREFIX.length());
            anyEvent.withArrayProperty("anyOf")
                    .add(records.definitions()
                            .remove(envelope)
                            .path("properties")
                            .path("event"));
        }
        ObjectNode all = records.definitions();
        // What a caller may not see is left out.
        all.forEach(definition -> ((ObjectNode) definition).remove("required"));
        ObjectNode text = Schemas.typed("string");
        ObjectNode number = Schemas.typed("integer");
        return all.set(
                "Event",
                Schemas.object(
                        Map.of(
                                "type",
                                text,
                                "job",
                                text,
                                "reservation",
                                text,
                                "shard",
                                text,
                                "offset",
                                number,
                                "sequence",
                                number,
                                "at",
                                Schemas.typed("string").put("format", "date-time"),
                                "by",
                                Schemas.anyOfTypes("string", "null"),
                                "event",
                                anyEvent),
                        "type",
                        "shard",
                        "offset",
                        "sequence",
                        "at",
                        "event"));
    }

    private static void open(Exchange exchange) {
        Parameters given = exchange.parameters();
        Context http = exchange.http();
        String from = given.text("from").orElse("now");
        Optional<Instant> since = Parameters.parseTime(from);
        String lastId = Objects.toString(http.header(LAST_ID), "");
        EventFilter filter = new EventFilter(
                given.all("job").stream()
                        .flatMap(ids -> Stream.of(ids.split(",(?![^\\[]*])")))
                        .map(id -> JobRef.parse(id, exchange.model().config()::isThisServer))
                        .toList(),
                given.items("node"),
                given.items("user"),
                given.items("type"),
                since.orElse(null),
                null);
        Subscription wanted = new Subscription(
                exchange.backend().callers().credentialOf(http),
                lastId.isEmpty() ? (since.isPresent() ? null : from) : lastId,
                filter,
                given.flag("internal").orElse(false),
                given.flag("follow").orElse(true));
        exchange.backend().streams().serve(wanted, http);
    }
}
