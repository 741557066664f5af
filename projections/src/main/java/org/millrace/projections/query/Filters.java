package org.millrace.projections.query;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;

/** Turns criteria into tests. What the caller may not see counts as not there, so a filter gives nothing away. */
public final class Filters {
    private Filters() {}

    static <T> Predicate<T> all(Query query, Viewer viewer, AttributeSource<T> source) {
        return query.criteria().stream()
                .map(criterion -> of(criterion, query.kind().attributes(), viewer, source))
                .reduce(object -> true, Predicate::and);
    }

    /** Refuses an unknown attribute or resource, and a value that is not of its type. */
    public static <T> Predicate<T> of(
            Criterion criterion, AttributeTable table, Viewer viewer, AttributeSource<T> source) {
        AttributeDef row = Columns.row(table, criterion.attribute());
        String part = AttributeTable.partOf(criterion.attribute());
        ResourceCatalog catalog = viewer.config().resources();
        Predicate<String> test = test(criterion, typeOf(row, part, catalog));
        boolean ifLacking = criterion.comparison() == Criterion.Comparison.NE;
        boolean hidden = row.holdsResources()
                && catalog.find(part).filter(resource -> !viewer.sees(resource)).isPresent();
        if (hidden || !row.isReadableBy(viewer.role())) {
            return object -> ifLacking;
        }
        AttributeSource.Value<T> reader = reader(row, part, source);
        return object -> {
            String value = reader.of(object);
            return value == null ? ifLacking : test.test(value);
        };
    }

    private static <T> AttributeSource.Value<T> reader(AttributeDef row, String part, AttributeSource<T> source) {
        if (part.isEmpty()) {
            return source.value(row.name());
        }
        AttributeSource.Parts<T> parts = source.parts(row.name());
        return object -> parts.of(object).get(part);
    }

    private static ValueType typeOf(AttributeDef row, String part, ResourceCatalog catalog) {
        if (!Columns.hasParts(row)) {
            return row.holdsLimits() ? ValueType.STRING_ARRAY : row.type();
        }
        if (part.isEmpty()) {
            throw PbsError.BAD_VALUE.about(row.name()).advising("compare one part, as in " + row.name() + ".NAME");
        }
        ValueType type = Columns.partType(row, part, catalog)
                .orElseThrow(() -> PbsError.UNKNOWN_RESOURCE
                        .about(row.name() + "." + part)
                        .advising(Spelling.suggestion(part, catalog.names())));
        return row.holdsLimits() ? ValueType.STRING_ARRAY : type;
    }

    private static Predicate<String> test(Criterion criterion, ValueType type) {
        String wanted = type.canonical(criterion.value())
                .orElseThrow(() -> PbsError.BAD_VALUE
                        .about(criterion.attribute())
                        .advising("\"" + criterion.value() + "\" is not of type "
                                + type.name().toLowerCase(Locale.ROOT)));
        Criterion.Comparison comparison = criterion.comparison();
        if (type == ValueType.STRING) {
            return value -> holds(comparison, value.compareTo(wanted));
        }
        Predicate<String> typed = value -> type.canonical(value)
                .map(valid -> holds(comparison, compare(type, valid, wanted)))
                .orElse(comparison == Criterion.Comparison.NE);
        if (type == ValueType.TIMESTAMP) {
            long second = Long.parseLong(wanted);
            return value -> holds(comparison, Long.compare(Long.parseLong(value), second));
        }
        // Jobs ask for the same few values again and again, and parsing one is the dearest part of a search.
        Map<String, Boolean> verdicts = new ConcurrentHashMap<>();
        return value -> verdicts.computeIfAbsent(value, typed::test);
    }

    private static int compare(ValueType type, String value, String wanted) {
        if (type == ValueType.STRING_ARRAY && ValueType.items(value).containsAll(ValueType.items(wanted))) {
            return 0;
        }
        return type.isNumeric() ? Long.compare(type.amount(value), type.amount(wanted)) : value.compareTo(wanted);
    }

    private static boolean holds(Criterion.Comparison comparison, int order) {
        return switch (comparison) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case LT -> order < 0;
            case LE -> order <= 0;
            case GT -> order > 0;
            case GE -> order >= 0;
        };
    }
}
