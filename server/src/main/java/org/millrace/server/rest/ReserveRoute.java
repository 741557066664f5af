package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.server.http.JsonBodies;
import org.millrace.server.rest.format.AttributeTexts;
import org.millrace.server.rest.format.Schemas;

/** {@code POST reservations}. It does not wait for a scheduler, so that its answer always names one that exists. */
final class ReserveRoute {
    private record Where(@Nullable String destination, List<String> hosts) {}

    private ReserveRoute() {}

    static Operation operation() {
        ObjectNode body = Schemas.object(
                Map.of(
                        "attributes", ManageRoutes.settingsOf(ObjectKind.RESERVATION),
                        "destination",
                                Schemas.typed("string").put("description", "The queue whose vnodes it is confined to."),
                        "hosts",
                                Schemas.listOf(Schemas.typed("string"))
                                        .put("description", "Hosts to take whole, for maintenance.")),
                "attributes");
        return Operation.creation("reservations", "Ask for a reservation", body, ReserveRoute::reserve);
    }

    private static void reserve(Exchange exchange) {
        ObjectNode json = exchange.body(JsonBodies.USUAL_BYTES);
        Map<String, String> attributes = AttributeTexts.of(json.path("attributes"), AttributeTable.RESERVATION);
        attributes.values().removeIf(String::isEmpty);
        Where where = JsonBodies.convert(json.without("attributes"), Where.class);
        Call call = new Call.SubmitReservation(attributes, Objects.toString(where.destination(), ""), where.hosts(), 0);
        exchange.replyWithId(
                exchange.send(call).thenApply(idAndState -> idAndState.split(" ", 2)[0]));
    }
}
