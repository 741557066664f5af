package org.millrace.projections.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/**
 * An object that is cheap enough to have all its values worked out at once.
 *
 * @param values by full name, such as {@code resources_max.ncpus}
 */
public record FlatObject(String name, SortedMap<String, String> values) {
    private static final AttributeSource<FlatObject> SOURCE = new AttributeSource<>() {
        @Override
        public Value<FlatObject> value(String attribute) {
            return object -> object.values.get(attribute);
        }

        @Override
        public Parts<FlatObject> parts(String attribute) {
            return object ->
                    attribute.equals(Alternatives.LIST) ? byNumber(object.parts(attribute)) : object.parts(attribute);
        }
    };

    /** Answers a query from a list of all objects and a way to find one by name. */
    public static Listing listing(
            Query query,
            Viewer viewer,
            Supplier<Stream<FlatObject>> all,
            Function<String, Optional<FlatObject>> byName,
            PbsError ifMissing) {
        Predicate<FlatObject> wanted = Filters.all(query, viewer, SOURCE);
        Columns<FlatObject> columns = new Columns<>(query, viewer, SOURCE);
        List<FlatObject> named = new ArrayList<>();
        List<Listing.Missing> missing = new ArrayList<>();
        for (String name : query.names()) {
            byName.apply(name).ifPresentOrElse(named::add, () -> missing.add(new Listing.Missing(name, ifMissing)));
        }
        Supplier<Stream<FlatObject>> objects = query.names().isEmpty() ? all : named::stream;
        return new Listing(
                () -> objects.get()
                        .filter(wanted)
                        .map(object -> new Status(object.name, columns.of(object)))
                        .iterator(),
                missing);
    }

    private static Map<String, String> byNumber(Map<String, String> parts) {
        Map<String, String> sorted =
                new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        sorted.putAll(parts);
        return sorted;
    }

    public SortedMap<String, String> parts(String attribute) {
        SortedMap<String, String> parts = new TreeMap<>();
        values.subMap(attribute + ".", attribute + "/")
                .forEach((key, value) -> parts.put(AttributeTable.partOf(key), value));
        return parts;
    }
}
