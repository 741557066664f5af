package org.millrace.tools.pbs.status.layout;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;

/** Attribute values as PBS shows them in text. */
public final class Values {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    private static final Pattern BETWEEN_LIMITS = Pattern.compile("(?<=]),\\s*(?=\\[)");

    private Values() {}

    /** The attribute, with a time written as {@code Fri Jul  1 14:42:57 2022}. */
    public static Attribute dated(Attribute attribute, ZoneId zone) {
        if (attribute.type() != ValueType.TIMESTAMP) {
            return attribute;
        }
        Instant time = Instant.ofEpochSecond(Long.parseLong(attribute.value()));
        return new Attribute(attribute.name(), DATE.format(time.atZone(zone)), ValueType.STRING);
    }

    public static Status dated(Status status, ZoneId zone) {
        List<Attribute> attributes = new ArrayList<>(status.attributes().size());
        status.attributes().forEach(attribute -> attributes.add(dated(attribute, zone)));
        return new Status(status.name(), attributes);
    }

    /** One value, or for limits such as {@code [u:a=1],[u:b=2]} one for each, since each gets a line of its own. */
    public static List<String> lines(Attribute attribute) {
        boolean limits = attribute.value().startsWith("[")
                && Stream.of(AttributeTable.SERVER, AttributeTable.QUEUE)
                        .anyMatch(table -> table.find(attribute.name())
                                .filter(AttributeDef::holdsLimits)
                                .isPresent());
        return limits ? List.of(BETWEEN_LIMITS.split(attribute.value())) : List.of(attribute.value());
    }

    /** The attributes with the parts of {@code Variable_List} joined into one, where the first of them stood. */
    public static List<Attribute> withVariablesJoined(List<Attribute> attributes) {
        String prefix = "Variable_List.";
        List<Attribute> joined = new ArrayList<>(attributes.size());
        StringJoiner variables = new StringJoiner(",");
        int place = -1;
        for (Attribute attribute : attributes) {
            if (attribute.name().startsWith(prefix)) {
                place = place < 0 ? joined.size() : place;
                String value = attribute.value().replace("\\", "\\\\").replace(",", "\\,");
                variables.add(attribute.name().substring(prefix.length()) + "=" + value);
            } else {
                joined.add(attribute);
            }
        }
        if (place >= 0) {
            joined.add(place, new Attribute("Variable_List", variables.toString(), ValueType.STRING));
        }
        return joined;
    }
}
