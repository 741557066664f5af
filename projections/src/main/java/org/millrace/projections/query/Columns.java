package org.millrace.projections.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Query;

/** The attributes that a query asks for and its caller may see, in the order of the attribute table. */
public final class Columns<T> {
    private static final Map<String, ValueType> ESTIMATED_PARTS =
            Map.of("start_time", ValueType.TIMESTAMP, "exec_vnode", ValueType.STRING, "alternative", ValueType.LONG);
    private final List<BiConsumer<T, List<Attribute>>> columns = new ArrayList<>();
    private final Viewer viewer;
    private final AttributeSource<T> source;

    /** Refuses an attribute that the table does not have. */
    public Columns(Query query, Viewer viewer, AttributeSource<T> source) {
        this.viewer = viewer;
        this.source = source;
        AttributeTable table = query.kind().attributes();
        Map<String, Set<String>> namedParts = new HashMap<>();
        for (String name : query.attributes()) {
            namedParts
                    .computeIfAbsent(row(table, name).name(), key -> new HashSet<>())
                    .add(AttributeTable.partOf(name));
        }
        for (AttributeDef row : table.all(viewer.config().resources())) {
            boolean wanted = namedParts.isEmpty() ? !row.onlyWhenNamed() : namedParts.containsKey(row.name());
            if (wanted && row.isReadableBy(viewer.role())) {
                Set<String> parts = namedParts.getOrDefault(row.name(), Set.of(""));
                columns.add(
                        hasParts(row)
                                ? compound(row, parts.contains("") ? part -> true : parts::contains)
                                : plain(row));
            }
        }
    }

    public List<Attribute> of(T object) {
        List<Attribute> attributes = new ArrayList<>(columns.size());
        for (BiConsumer<T, List<Attribute>> column : columns) {
            column.accept(object, attributes);
        }
        return attributes;
    }

    static AttributeDef row(AttributeTable table, String name) {
        AttributeDef row = table.require(name);
        if (!hasParts(row) && name.contains(".")) {
            throw PbsError.UNDEFINED_ATTRIBUTE.about(name).advising(row.name() + " has no parts");
        }
        return row;
    }

    static boolean hasParts(AttributeDef row) {
        return row.holdsResources()
                || row.shape() == AttributeDef.Shape.VARIABLES
                || row.shape() == AttributeDef.Shape.NUMBERED;
    }

    private BiConsumer<T, List<Attribute>> plain(AttributeDef row) {
        AttributeSource.Value<T> reader = source.value(row.name());
        ValueType type = row.holdsLimits() ? ValueType.STRING_ARRAY : row.type();
        return (object, attributes) -> {
            String value = reader.of(object);
            if (value != null) {
                attributes.add(new Attribute(row.name(), value, type));
            }
        };
    }

    private BiConsumer<T, List<Attribute>> compound(AttributeDef row, Predicate<String> isWanted) {
        AttributeSource.Parts<T> reader = source.parts(row.name());
        return (object, attributes) -> reader.of(object).forEach((part, value) -> {
            if (isWanted.test(part)) {
                Optional<ResourceDef> resource =
                        row.holdsResources() ? viewer.config().resources().find(part) : Optional.empty();
                if (resource.map(viewer::sees).orElse(true)) {
                    attributes.add(new Attribute(row.name() + "." + part, value, typeOf(row, part, value)));
                }
            }
        });
    }

    private ValueType typeOf(AttributeDef row, String part, String value) {
        if (row.holdsLimits()) {
            return ValueType.STRING_ARRAY;
        }
        ValueType type = partType(row, part, viewer.config().resources()).orElse(ValueType.STRING);
        // A site's resource may have been given another type since a job in history asked for it.
        boolean fits = ResourceCatalog.BUILT_IN.find(part).isPresent()
                || type.canonical(value).isPresent();
        return fits ? type : ValueType.STRING;
    }

    /** Nothing for a resource that does not exist. */
    static Optional<ValueType> partType(AttributeDef row, String part, ResourceCatalog catalog) {
        if (!row.holdsResources()) {
            return Optional.of(ValueType.STRING);
        }
        if (row.name().equals("estimated")) {
            return Optional.ofNullable(ESTIMATED_PARTS.get(part));
        }
        boolean measuredOnly = row.name().equals("resources_used") && part.equals("cpupercent");
        return measuredOnly ? Optional.of(ValueType.LONG) : catalog.find(part).map(ResourceDef::type);
    }
}
