package org.millrace.server.rest.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;

/** Reads a request's JSON attributes as the text that PBS commands would send. */
public final class AttributeTexts {
    private final AttributeTable table;
    private final Map<String, String> texts = new LinkedHashMap<>();

    private AttributeTexts(AttributeTable table) {
        this.table = table;
    }

    /**
     * By full name, such as {@code Resource_List.ncpus}, whether that was written flat or nested. Null becomes empty
     * text, and a list has commas between its items.
     */
    public static Map<String, String> of(JsonNode attributes, AttributeTable table) {
        if (!attributes.isMissingNode() && !attributes.isObject()) {
            throw PbsError.PROTOCOL.saying("attributes must be an object of PBS names and their values");
        }
        AttributeTexts reader = new AttributeTexts(table);
        attributes.properties().forEach(member -> reader.read(member.getKey(), member.getValue()));
        return reader.texts;
    }

    private void read(String typed, JsonNode value) {
        AttributeDef row = table.require(typed);
        String name = row.name() + typed.substring(AttributeTable.baseOf(typed).length());
        boolean variables = row.shape() == AttributeDef.Shape.VARIABLES;
        if (name.equals("Resource_List." + JsonSelect.NAME) && value.isContainerNode()) {
            put(name, value.toString());
        } else if (!name.equals(row.name()) || !(variables || row.holdsResources())) {
            put(name, textOf(name, value, variables));
        } else if (value.isObject()) {
            value.properties().forEach(part -> read(name + "." + part.getKey(), part.getValue()));
        } else if (variables && value.isTextual()) {
            readAssignments(name, value.asText());
        } else if (value.isNull() && !variables) {
            put(name, "");
        } else {
            throw PbsError.BAD_VALUE
                    .about(name)
                    .advising("give an object of names and values, or write " + name + ".NAME");
        }
    }

    /** PBS's own form, {@code A=1,B=x\,y}. */
    private void readAssignments(String attribute, String list) {
        for (String assignment : list.split("(?<!\\\\),")) {
            String[] parts = assignment.split("=", 2);
            if (parts.length == 2) {
                put(attribute + "." + parts[0].strip(), parts[1].replace("\\,", ","));
            } else if (!assignment.isBlank()) {
                throw PbsError.BAD_VALUE.about(attribute).advising("write NAME=VALUE,... or give an object");
            }
        }
    }

    private void put(String name, String text) {
        if (texts.putIfAbsent(name, text) != null) {
            throw PbsError.DUPLICATE_IN_LIST.about(name);
        }
    }

    private static String textOf(String name, JsonNode value, boolean isVariable) {
        if (!value.isArray()) {
            return scalar(name, value, isVariable);
        }
        StringJoiner items = new StringJoiner(",");
        value.forEach(item -> items.add(scalar(name, item, isVariable)));
        return items.toString();
    }

    private static String scalar(String name, JsonNode value, boolean isVariable) {
        if (value.isContainerNode() || (value.isDouble() && !Double.isFinite(value.doubleValue()))) {
            throw PbsError.BAD_VALUE.about(name).advising("give text, a number, true, false, null or a list");
        }
        if (value.isBoolean() && !isVariable) {
            return value.booleanValue() ? "True" : "False";
        }
        if (value.isFloatingPointNumber()) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isNull() ? "" : value.asText();
    }
}
