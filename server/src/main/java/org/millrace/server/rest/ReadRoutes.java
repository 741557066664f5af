package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.projections.query.Page;
import org.millrace.server.http.HttpFailure;
import org.millrace.server.http.Peer;
import org.millrace.server.rest.format.AttributeJson;
import org.millrace.server.rest.format.Csv;
import org.millrace.server.rest.format.Schemas;

/** The routes that list and show each kind of object. */
final class ReadRoutes {
    private static final int USUAL_WAIT_SECONDS = 60;
    private static final int LONGEST_WAIT_SECONDS = 600;

    private ReadRoutes() {}

    static List<Operation> of(ObjectKind kind) {
        List<Parameter> parameters = new ArrayList<>(List.of(ListQueries.ATTRIBUTES, ListQueries.AT));
        if (kind == ObjectKind.JOB) {
            parameters.add(Parameter.list(
                    "wait", "Answer once the job is in one of these states, as letters, or is past them."));
            parameters.add(Parameter.number(
                    "timeout",
                    0,
                    LONGEST_WAIT_SECONDS,
                    "Seconds after which a wait is answered with the job as it is. By default " + USUAL_WAIT_SECONDS
                            + "."));
        }
        ObjectNode status = Schemas.ref(KindNames.title(kind));
        Operation show = Operation.get(
                KindNames.pathOfOne(kind),
                "Show one " + KindNames.noun(kind),
                parameters,
                Map.of(Operation.JSON, status),
                exchange -> show(kind, exchange));
        if (kind == ObjectKind.SERVER) {
            return List.of(show);
        }
        ObjectNode page = Schemas.object(
                Map.of("items", Schemas.listOf(status), "next", Schemas.anyOfTypes("string", "null")), "items", "next");
        Operation list = Operation.get(
                KindNames.plural(kind),
                "List " + KindNames.plural(kind),
                ListQueries.parametersOf(kind),
                Map.of(Operation.JSON, page, Operation.CSV, Schemas.typed("string")),
                exchange -> list(kind, exchange));
        return List.of(list.filteredBy(kind.attributes()), show);
    }

    static Operation trace() {
        ObjectNode text = Schemas.typed("string");
        ObjectNode line = Schemas.object(
                Map.of("at", Schemas.typed("string").put("format", "date-time"), "source", text, "text", text),
                "at",
                "source",
                "text");
        return Operation.get(
                "jobs/{id}/trace",
                "Tell a job's history, as tracejob does",
                List.of(),
                Map.of(Operation.JSON, Schemas.object(Map.of("items", Schemas.listOf(line)), "items")),
                ReadRoutes::trace);
    }

    private static void trace(Exchange exchange) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode items = json.putArray("items");
        for (TraceLine line :
                exchange.backend().gateway().endpointFor(exchange.caller()).trace(exchange.id())) {
            items.addObject()
                    .put("at", line.at().toString())
                    .put("source", line.source())
                    .put("text", line.text());
        }
        exchange.reply(json);
    }

    private static void list(ObjectKind kind, Exchange exchange) throws IOException {
        requireHookAccess(kind, exchange);
        Query query = ListQueries.of(kind, exchange.parameters());
        if (exchange.wantsCsv()) {
            listAsCsv(query, exchange);
            return;
        }
        Page.Wanted wanted = ListQueries.pageOf(kind, exchange.parameters());
        Page page = exchange.modelFor(query).page(query, wanted, exchange.caller());
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode items = json.putArray("items");
        exchange.paced(page.items()).forEach(status -> items.add(AttributeJson.of(status)));
        String next = page.next();
        exchange.reply(json.put("next", next == null ? null : ListQueries.cursorAt(next, kind, wanted.reversed())));
    }

    private static void listAsCsv(Query query, Exchange exchange) throws IOException {
        for (String paging : List.of("limit", "cursor", "reverse")) {
            if (exchange.parameters().text(paging).isPresent()) {
                throw Parameters.illegal(paging, "CSV has no pages: it holds the whole listing");
            }
        }
        AttributeTable table = query.kind().attributes();
        // Every variable of every job would be a column.
        List<String> usual = table.all().stream()
                .filter(row -> !row.onlyWhenNamed() && row.shape() != AttributeDef.Shape.VARIABLES)
                .map(AttributeDef::name)
                .toList();
        Listing listing = exchange.modelFor(query)
                .query(query.attributes().isEmpty() ? query.showing(usual) : query, exchange.caller());
        Writer out = exchange.replyWithCsv();
        Csv.write(exchange.paced(listing.found()), table, out);
        out.close();
    }

    private static void show(ObjectKind kind, Exchange exchange) {
        requireHookAccess(kind, exchange);
        Parameters given = exchange.parameters();
        Query query = ListQueries.atGivenMoment(named(kind, exchange.id()).showing(given.items("attributes")), given);
        if (query.moment().isPresent() && given.text("wait").isPresent()) {
            throw Parameters.illegal("wait", "it does not go with at, since the past does not change");
        }
        Status now = only(query, exchange);
        if (given.text("wait").isEmpty()) {
            if (given.text("timeout").isPresent()) {
                throw Parameters.illegal("timeout", "it goes with wait");
            }
            exchange.reply(AttributeJson.of(now));
            return;
        }
        Query ofState = query.showing(List.of("job_state"));
        Predicate<String> isReached = StateWaits.reached(String.join("", given.items("wait")));
        Supplier<Identity> credential = exchange.backend().callers().credentialOf(exchange.http());
        exchange.replyLater(exchange.waits()
                .until(
                        exchange.caller(),
                        JobRef.parse(now.name(), server -> true).number(),
                        () -> only(ofState, exchange)
                                .get("job_state")
                                .filter(isReached)
                                .isPresent(),
                        Duration.ofSeconds(given.number("timeout").orElse(USUAL_WAIT_SECONDS)))
                // The token may have been revoked meanwhile. Finding out may block, which the waits' thread must not.
                .thenApplyAsync(over -> credential.get(), new Peer(exchange.http()).executor())
                .thenApply(caller -> AttributeJson.of(only(query, exchange))));
    }

    static Query named(ObjectKind kind, String id) {
        return Query.all(kind).named(List.of(id)).with(Query.Option.HISTORY);
    }

    private static Status only(Query query, Exchange exchange) {
        Listing listing = exchange.modelFor(query).query(query, exchange.caller());
        if (!listing.missing().isEmpty()) {
            Listing.Missing missing = listing.missing().get(0);
            throw new HttpFailure(
                    missing.error() == PbsError.UNAUTHORIZED ? 403 : 404,
                    missing.error().about(missing.name()));
        }
        Iterator<Status> found = listing.found().iterator();
        Status first = found.next();
        if (found.hasNext()) {
            throw PbsError.INVALID_REQUEST
                    .saying(exchange.id() + " names several subjobs")
                    .advising("name one, or list jobs?subjobs&array_id=ID");
        }
        return first;
    }

    /** PBS has one error number for all that goes wrong with hooks, so the status is chosen here. */
    static void requireHookAccess(ObjectKind kind, Exchange exchange) {
        try {
            if (kind == ObjectKind.HOOK) {
                exchange.model().config().requireHookAccess(exchange.caller());
            }
        } catch (PbsException refusal) {
            throw new HttpFailure(403, refusal);
        }
    }
}
