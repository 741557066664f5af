package org.millrace.server.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.millrace.projections.usage.UsageQuery;
import org.millrace.projections.usage.UsageQuery.Dimension;
import org.millrace.projections.usage.UsageTotals;
import org.millrace.server.rest.format.Csv;
import org.millrace.server.rest.format.Schemas;

/** {@code GET usage}. */
final class UsageRoute {
    private static final List<String> DIMENSIONS = Stream.of(Dimension.values())
            .map(dimension -> dimension.name().toLowerCase(Locale.ROOT))
            .toList();

    private static final List<String> FIGURES = List.of("runs", "walltime", "cput", "ncpus_seconds", "ngpus_seconds");

    private UsageRoute() {}

    static Operation operation() {
        List<Parameter> parameters = new ArrayList<>(List.of(
                Parameter.text("from", "Runs that ended at or after this time."),
                Parameter.text("to", "Runs that ended before this time."),
                Parameter.of(
                        "by",
                        Schemas.listOf(Schemas.words(DIMENSIONS)),
                        "What to total by. By default, user and project."),
                Parameter.FORMAT));
        Map<String, ObjectNode> members = new HashMap<>();
        for (String dimension : DIMENSIONS) {
            parameters.add(Parameter.text(dimension, "Only the runs of this " + dimension + "."));
            members.put(dimension, Schemas.typed("string"));
        }
        FIGURES.forEach(figure -> members.put(figure, Schemas.typed("number")));
        ObjectNode lines = Schemas.object(
                Map.of("items", Schemas.listOf(Schemas.object(members, FIGURES.toArray(String[]::new)))), "items");
        return Operation.get(
                "usage",
                "Total what ended runs have used, in seconds",
                parameters,
                Map.of(Operation.JSON, lines, Operation.CSV, Schemas.typed("string")),
                UsageRoute::answer);
    }

    private static void answer(Exchange exchange) throws IOException {
        Parameters given = exchange.parameters();
        List<String> by = given.text("by").isEmpty()
                ? List.of("user", "project")
                : given.items("by").stream().distinct().toList();
        List<String> columns = Stream.concat(by.stream(), FIGURES.stream()).toList();
        List<List<JsonNode>> rows = exchange.model().usage(queryOf(given, by), exchange.caller()).stream()
                .map(UsageRoute::cellsOf)
                .toList();
        if (exchange.wantsCsv()) {
            Writer out = exchange.replyWithCsv();
            Csv csv = new Csv(out, columns);
            for (List<JsonNode> row : rows) {
                csv.row(row);
            }
            out.close();
            return;
        }
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode items = json.putArray("items");
        for (List<JsonNode> row : rows) {
            ObjectNode item = items.addObject();
            IntStream.range(0, columns.size()).forEach(column -> item.set(columns.get(column), row.get(column)));
        }
        exchange.reply(json);
    }

    private static UsageQuery queryOf(Parameters given, List<String> by) {
        Instant from = given.time("from").orElse(Instant.EPOCH);
        Instant to = given.time("to").orElse(Instant.MAX);
        if (to.isBefore(from)) {
            throw Parameters.illegal("to", "it is before from");
        }
        Map<Dimension, String> only = new EnumMap<>(Dimension.class);
        DIMENSIONS.forEach(name -> given.text(name).ifPresent(value -> only.put(dimension(name), value)));
        return new UsageQuery(from, to, by.stream().map(UsageRoute::dimension).toList(), only);
    }

    private static Dimension dimension(String name) {
        if (!DIMENSIONS.contains(name)) {
            throw Parameters.illegal("by", "it takes any of " + String.join(", ", DIMENSIONS));
        }
        return Dimension.valueOf(name.toUpperCase(Locale.ROOT));
    }

    private static List<JsonNode> cellsOf(UsageQuery.Line line) {
        UsageTotals totals = line.totals();
        List<JsonNode> cells = new ArrayList<>(
                line.keys().stream().map(JsonNodeFactory.instance::textNode).toList());
        cells.add(JsonNodeFactory.instance.numberNode(totals.runs()));
        for (long millis : List.of(totals.wallMillis(), totals.cpuMillis(), totals.coreMillis(), totals.gpuMillis())) {
            cells.add(DecimalNode.valueOf(BigDecimal.valueOf(millis, 3)));
        }
        return cells;
    }
}
