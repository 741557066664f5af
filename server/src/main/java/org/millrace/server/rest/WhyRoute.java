package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.status.Explanation;
import org.millrace.server.rest.format.Schemas;

/** {@code GET jobs/ID/why}. */
final class WhyRoute {
    private WhyRoute() {}

    static Operation operation() {
        return Operation.get(
                "jobs/{id}/why",
                "Say what keeps a job from running, or kept it",
                List.of(ListQueries.AT),
                Map.of(Operation.JSON, Schemas.ofRecord(Explanation.class, Set.of(), Set.of())),
                WhyRoute::answer);
    }

    private static void answer(Exchange exchange) {
        Explanation why = exchange.backend()
                .gateway()
                .endpointFor(exchange.caller())
                .why(
                        exchange.id(),
                        exchange.parameters().time(ListQueries.AT.name()).orElse(null));
        exchange.reply(Protocol.JSON.<ObjectNode>valueToTree(why).removeNulls());
    }
}
