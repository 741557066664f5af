package org.millrace.server.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.projections.series.LoadSeries;
import org.millrace.projections.series.Measure;
import org.millrace.server.rest.format.Schemas;

/** {@code GET load}. */
final class LoadRoute {
    private LoadRoute() {}

    static Operation operation() {
        ObjectNode partition = Schemas.object(
                Map.of(
                        "partition", Schemas.typed("string"),
                        "levels", byMeasure(Schemas.typed("integer")),
                        "means", byMeasure(Schemas.listOf(Schemas.typed("number")))),
                "partition",
                "levels",
                "means");
        ObjectNode seconds = Schemas.typed("integer");
        ObjectNode answer = Schemas.object(
                Map.of("now", seconds, "start", seconds, "step", seconds, "items", Schemas.listOf(partition)),
                "now",
                "start",
                "step",
                "items");
        return Operation.get(
                "load",
                "Show each partition's utilisation and queue, now and over time",
                List.of(Parameter.text("from", "Also give the means of each step since this time."), ListQueries.AT),
                Map.of(Operation.JSON, answer),
                LoadRoute::answer);
    }

    private static ObjectNode byMeasure(ObjectNode value) {
        return Schemas.object(Stream.of(Measure.values()).collect(Collectors.toMap(Measure::label, any -> value)));
    }

    private static void answer(Exchange exchange) {
        Parameters given = exchange.parameters();
        Query moment = ListQueries.atGivenMoment(Query.all(ObjectKind.SERVER), given);
        if (moment.moment().isPresent() && given.text("from").isPresent()) {
            throw Parameters.illegal("from", "it does not go with at: the means always end now");
        }
        Instant now = moment.moment().orElseGet(Instant::now);
        Instant from = given.time("from").orElse(now);
        if (from.isAfter(now)) {
            throw Parameters.illegal("from", "it is in the future");
        }
        LoadSeries series = exchange.modelFor(moment).load(from, now);
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("now", now.getEpochSecond())
                .put("start", series.start().getEpochSecond())
                .put("step", series.step().toSeconds());
        ArrayNode items = json.putArray("items");
        series.partitions().forEach(partition -> describe(partition, items.addObject()));
        exchange.reply(json);
    }

    private static void describe(LoadSeries.OfPartition partition, ObjectNode item) {
        item.put("partition", partition.name());
        ObjectNode levels = item.putObject("levels");
        partition.levels().forEach((measure, level) -> levels.put(measure.label(), level));
        ObjectNode means = item.putObject("means");
        partition.means().forEach((measure, values) -> {
            ArrayNode listed = means.putArray(measure.label());
            for (double mean : values) {
                listed.add(Math.rint(mean * 100) / 100);
            }
        });
    }
}
