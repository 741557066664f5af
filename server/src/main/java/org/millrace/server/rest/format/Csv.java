package org.millrace.server.rest.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.status.Status;

/** Tables in the form of RFC 4180, in which users' text stays text when a spreadsheet opens them. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[=+\\-@\uff1d\uff0b\uff0d\uff20]");

    private final CSVPrinter printer;

    public Csv(Writer out, List<String> columns) throws IOException {
        printer = new CSVPrinter(out, CSVFormat.RFC4180);
        printer.printRecord(columns.stream().map(Csv::inert));
    }

    /** One row for each object. The listing is read twice, since the objects decide which columns there are. */
    public static void write(Iterable<Status> objects, AttributeTable table, Writer out) throws IOException {
        Set<String> present = new HashSet<>();
        objects.forEach(object -> object.attributes().forEach(attribute -> present.add(attribute.name())));
        List<String> columns = Stream.concat(Stream.of("id"), present.stream().sorted(table.order()))
                .toList();
        Csv csv = new Csv(out, columns);
        for (Status object : objects) {
            ObjectNode cells = JsonNodeFactory.instance.objectNode().put("id", object.name());
            object.attributes().forEach(attribute -> cells.set(attribute.name(), AttributeJson.valueOf(attribute)));
            csv.row(columns.stream().map(cells::path).toList());
        }
    }

    public void row(List<JsonNode> cells) throws IOException {
        printer.printRecord(cells.stream().map(Csv::textOf).toList());
    }

    private static String textOf(JsonNode cell) {
        if (cell.isArray()) {
            return inert(cell.valueStream().map(JsonNode::asText).collect(Collectors.joining(",")));
        }
        return cell.isTextual() ? inert(cell.asText()) : cell.asText();
    }

    private static String inert(String text) {
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
