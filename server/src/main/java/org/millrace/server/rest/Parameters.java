package org.millrace.server.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.calendar.TypedTime;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ValueType;

/** A request's query parameters, checked against those that its operation declares. */
final class Parameters {
    private final Map<String, Parameter> declared = new TreeMap<>();
    private final Map<String, List<String>> given = new LinkedHashMap<>();
    private final Map<String, List<String>> attributes = new LinkedHashMap<>();

    /** @param filters the table whose attributes may be parameters too, if any */
    Parameters(@Nullable String query, List<Parameter> parameters, @Nullable AttributeTable filters) {
        parameters.stream()
                .filter(parameter -> !parameter.isHeader())
                .forEach(parameter -> declared.put(parameter.name(), parameter));
        decode(query).forEach((name, values) -> {
            Parameter parameter = declared.get(name);
            if (parameter != null) {
                check(parameter, values);
                given.put(name, values);
            } else if (filters != null && filters.find(name).isPresent()) {
                attributes.put(name, values);
            } else {
                throw unknown(name, filters);
            }
        });
    }

    /** Javalin's own reading drops a parameter that it cannot decode. */
    private static Map<String, List<String>> decode(@Nullable String query) {
        Fields decoded = new Fields(true);
        try {
            if (query != null) {
                UrlEncoded.decodeUtf8To(query, 0, query.length(), decoded);
            }
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            throw PbsError.PROTOCOL.saying("the query is not percent-encoded UTF-8");
        }
        Map<String, List<String>> byName = new LinkedHashMap<>();
        decoded.forEach(field -> byName.put(field.getName(), field.getValues()));
        return byName;
    }

    private PbsException unknown(String name, @Nullable AttributeTable filters) {
        Set<String> names = new HashSet<>(declared.keySet());
        names.addAll(filters == null ? List.of() : filters.names());
        String nearest = Spelling.suggestion(name, names);
        String taken = declared.isEmpty()
                ? "this route takes none"
                : "this route takes " + String.join(", ", declared.keySet());
        return PbsError.INVALID_REQUEST
                .saying("unknown parameter " + name)
                .advising(nearest.isEmpty() ? taken + (filters == null ? "" : ", and any attribute") : nearest);
    }

    private static void check(Parameter parameter, List<String> values) {
        if (values.size() > 1 && !parameter.repeats()) {
            throw illegal(parameter.name(), "give it once");
        }
        JsonNode schema = parameter.schema();
        String value = values.get(0);
        if (schema.has("enum")
                && schema.get("enum")
                        .valueStream()
                        .noneMatch(word -> word.asText().equals(value))) {
            throw illegal(parameter.name(), "it takes one of " + schema.get("enum"));
        }
        if (schema.has("maximum")) {
            long number = value.matches("\\d{1,18}") ? Long.parseLong(value) : -1;
            if (number < schema.get("minimum").asLong()
                    || number > schema.get("maximum").asLong()) {
                throw illegal(
                        parameter.name(),
                        "it takes a whole number from " + schema.get("minimum") + " to " + schema.get("maximum"));
            }
        }
    }

    static PbsException illegal(String name, String advice) {
        return PbsError.INVALID_REQUEST
                .saying("illegal value for parameter " + name)
                .advising(advice);
    }

    List<String> all(String name) {
        return given.getOrDefault(name, List.of());
    }

    Optional<String> text(String name) {
        return all(name).stream().findFirst();
    }

    /** Whether the parameter was repeated or has commas between its values. */
    List<String> items(String name) {
        return all(name).stream()
                .flatMap(value -> ValueType.items(value).stream())
                .toList();
    }

    Optional<Integer> number(String name) {
        return text(name).map(Integer::valueOf);
    }

    /** A name with no value is true. */
    Optional<Boolean> flag(String name) {
        return text(name)
                .map(value -> ValueType.BOOLEAN
                        .canonical(value.isEmpty() ? "true" : value)
                        .orElseThrow(() -> illegal(name, "it takes true or false"))
                        .equals("True"));
    }

    Optional<Instant> time(String name) {
        return text(name)
                .map(value -> parseTime(value)
                        .or(() -> TypedTime.ago(value, Instant.now()))
                        .orElseThrow(() ->
                                illegal(name, "write 2030-12-25, 2030-12-25T15:30:00Z, seconds since 1970 or 2h ago")));
    }

    /** The parameters that are named after attributes. */
    Map<String, List<String>> attributes() {
        return attributes;
    }

    /** Seconds since 1970, a date in UTC, or an ISO 8601 time with its offset. */
    static Optional<Instant> parseTime(String text) {
        try {
            if (text.matches("\\d{1,12}")) {
                return Optional.of(Instant.ofEpochSecond(Long.parseLong(text)));
            }
            if (!text.matches("\\d{4}-.*")) {
                return Optional.empty();
            }
            // An offset's plus sign arrives as a blank unless it was escaped.
            return Optional.of(
                    text.contains("T")
                            ? OffsetDateTime.parse(text.replace(' ', '+')).toInstant()
                            : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant());
        } catch (DateTimeParseException malformed) {
            return Optional.empty();
        }
    }
}
