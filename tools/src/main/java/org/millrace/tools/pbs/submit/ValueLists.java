package org.millrace.tools.pbs.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.request.ResourceValues;

/** Reads the {@code NAME=VALUE,NAME=VALUE} lists of {@code -l}, {@code -W} and {@code -v}. */
public final class ValueLists {
    private static final Pattern ASSIGNMENT = Pattern.compile("\\s*[\\w.-]+\\s*(?:[=<>]|!=)");
    private static final Pattern COMPARISON = Pattern.compile("\\s*([\\w.-]+)\\s*(?:[<>]|[=!]=)");
    private static final Pattern JSON = Pattern.compile("\\s*" + JsonSelect.NAME + "\\s*=");

    /** @param value null if there was no equals sign */
    public record Item(String name, @Nullable String value) {}

    private ValueLists() {}

    /** Every comma ends a variable, unless it is quoted or follows a backslash. Values keep their blanks. */
    static List<Item> variables(String list) {
        return pieces(list).stream()
                .filter(piece -> !piece.isBlank())
                .map(piece -> item(piece, false, true))
                .toList();
    }

    /** {@code jsonselect} takes the rest of the list, commas included. */
    public static List<Item> resources(String list) {
        List<String> pieces = pieces(list);
        int json = 0;
        while (json < pieces.size() && !JSON.matcher(pieces.get(json)).lookingAt()) {
            json++;
        }
        List<String> assignments = assignments(pieces.subList(0, json));
        assignments.forEach(ValueLists::refuseComparison);
        if (json < pieces.size()) {
            assignments.add(String.join(",", pieces.subList(json, pieces.size())));
        }
        return assignments.stream().map(piece -> item(piece, true, true)).toList();
    }

    private static void refuseComparison(String piece) {
        Matcher compared = COMPARISON.matcher(piece);
        if (compared.lookingAt()) {
            throw ResourceValues.operatorRefused(
                    compared.group(1),
                    "comparisons are for properties of nodes, inside select, as in 'select=1:gen>=3'");
        }
    }

    /** Backslashes stay, for the attribute's own list to read. */
    static List<Item> attributes(String list) {
        return assignments(pieces(list)).stream()
                .map(piece -> item(piece, true, false))
                .toList();
    }

    /** A piece that assigns nothing continues the value before it, as in {@code depend=afterok:1,afterany:2}. */
    private static List<String> assignments(List<String> pieces) {
        List<StringBuilder> joined = new ArrayList<>();
        boolean open = false;
        for (String piece : pieces) {
            boolean assigns = ASSIGNMENT.matcher(piece).lookingAt();
            if (piece.isBlank()) {
                open = false;
            } else if (assigns || !open || piece.strip().equals(Choices.START_HERE)) {
                joined.add(new StringBuilder(piece));
                open = assigns;
            } else {
                joined.get(joined.size() - 1).append(',').append(piece);
            }
        }
        return joined.stream().map(StringBuilder::toString).collect(Collectors.toCollection(ArrayList::new));
    }

    private static List<String> pieces(String list) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char next = list.charAt(i);
            char previous = i == 0 ? ' ' : list.charAt(i - 1);
            if ("=<>".indexOf(previous) >= 0 && (next == '"' || next == '\'')) {
                i = Math.max(i, list.indexOf(next, i + 1));
            } else if (next == ',' && previous != '\\') {
                pieces.add(list.substring(start, i));
                start = i + 1;
            }
        }
        pieces.add(list.substring(start));
        return pieces;
    }

    private static Item item(String piece, boolean strip, boolean unescape) {
        int equals = piece.indexOf('=');
        if (equals < 0) {
            return new Item(piece.strip(), null);
        }
        String value = unquoted(strip ? piece.substring(equals + 1).strip() : piece.substring(equals + 1));
        return new Item(piece.substring(0, equals).strip(), unescape ? value.replace("\\,", ",") : value);
    }

    private static String unquoted(String value) {
        boolean quoted = (value.startsWith("\"") || value.startsWith("'"))
                && value.indexOf(value.charAt(0), 1) == value.length() - 1;
        return quoted ? value.substring(1, value.length() - 1) : value;
    }
}
