package org.millrace.model.attribute;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/**
 * The attributes of one kind of object, in the order of listings. The tables drive parsing, permissions, listings and
 * the reference page. They list only what Millrace acts on, so anything else is refused by name.
 */
public final class AttributeTable {
    public static final AttributeTable SERVER = new AttributeTable(
            "server", join(join(ServerAttributes.ALL, OrderAttributes.OF_SERVER), PreemptionAttributes.OF_SERVER));
    public static final AttributeTable QUEUE =
            new AttributeTable("queue", join(QueueAttributes.ALL, OrderAttributes.OF_QUEUE));
    public static final AttributeTable NODE = new AttributeTable("node", NodeAttributes.ALL);
    public static final AttributeTable RESOURCE = new AttributeTable("resource", ResourceAttributes.ALL);
    public static final AttributeTable HOOK = new AttributeTable("hook", HookAttributes.ALL);
    public static final AttributeTable JOB =
            new AttributeTable("job", join(JobAttributes.ALL, PreemptionAttributes.OF_JOB));
    public static final AttributeTable RESERVATION = new AttributeTable("reservation", ReservationAttributes.ALL);
    public static final AttributeTable SCHED = new AttributeTable(
            "sched", join(join(SchedAttributes.ALL, OrderAttributes.SETTINGS), PreemptionAttributes.SETTINGS));
    public static final AttributeTable POLICY = new AttributeTable(
            "policy", join(join(PolicyAttributes.ALL, OrderAttributes.SETTINGS), PreemptionAttributes.SETTINGS));
    public static final AttributeTable TIME_WINDOW = new AttributeTable("time_window", TimeWindowAttributes.ALL);

    private final String noun;
    private final List<AttributeDef> rows;
    private final Map<String, Integer> positions = new HashMap<>();

    private final Map<String, Integer> positionsByPrefix = new HashMap<>();

    private AttributeTable(String noun, List<AttributeDef> rows) {
        this.noun = noun;
        this.rows = rows;
        for (int position = 0; position < rows.size(); position++) {
            AttributeDef row = rows.get(position);
            if (row.familyPrefix().isPresent()) {
                positionsByPrefix.put(row.familyPrefix().get(), position);
            } else {
                positions.put(row.name().toLowerCase(Locale.ROOT), position);
            }
        }
    }

    private static List<AttributeDef> join(List<AttributeDef> first, List<AttributeDef> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** What the objects are called: {@code queue}. */
    public String noun() {
        return noun;
    }

    public List<AttributeDef> all() {
        return rows;
    }

    /** The attributes in a cluster with these resources: a row such as {@code current_NAME} becomes one for each. */
    public List<AttributeDef> all(ResourceCatalog catalog) {
        return rows.stream()
                .flatMap(row -> row.familyPrefix().isEmpty()
                        ? Stream.of(row)
                        : catalog.provisioned().keySet().stream().map(row::forResource))
                .toList();
    }

    public List<String> names() {
        return rows.stream().map(AttributeDef::name).toList();
    }

    /** The row for a name in any case. A part such as {@code resources_max.ncpus} finds its attribute's row. */
    public Optional<AttributeDef> find(String name) {
        int position = position(name);
        if (position == rows.size()) {
            return Optional.empty();
        }
        AttributeDef row = rows.get(position);
        Optional<String> prefix = row.familyPrefix();
        return Optional.of(
                prefix.isEmpty()
                        ? row
                        : row.forResource(baseOf(name).substring(prefix.get().length())));
    }

    /** Like {@link #find}, but refuses an unknown name and suggests the nearest. */
    public AttributeDef require(String name) {
        if (name.length() > Allowed.USUAL_LENGTH || !Allowed.isOneLine(name)) {
            throw PbsError.UNDEFINED_ATTRIBUTE.about(Allowed.quoted(name));
        }
        return find(name).orElseThrow(() -> unknown(baseOf(name)));
    }

    /** Orders names as listings do: by row, then the parts of an attribute by name, with unknown names last. */
    public Comparator<String> order() {
        return Comparator.comparingInt(this::position).thenComparing(Comparator.naturalOrder());
    }

    /** The default of every attribute that has one and can be set. */
    public SortedMap<String, String> defaults() {
        SortedMap<String, String> defaults = new TreeMap<>();
        fillDefaults(defaults);
        return defaults;
    }

    /** Adds those of {@link #defaults} that are missing. */
    public void fillDefaults(Map<String, String> attributes) {
        for (AttributeDef row : rows) {
            if (row.defaultValue() != null && !row.isReadOnly()) {
                attributes.putIfAbsent(row.name(), row.defaultValue());
            }
        }
    }

    /** The type of the values under a name. For {@code resources_max.mem} it is that of {@code mem}. */
    public ValueType typeOf(String name, ResourceCatalog catalog) {
        return find(name)
                .flatMap(row -> row.shape() == AttributeDef.Shape.RESOURCES
                        ? catalog.find(partOf(name)).map(ResourceDef::type)
                        : Optional.of(row.type()))
                .orElse(ValueType.STRING);
    }

    /** {@code resources_max} for {@code resources_max.ncpus}. */
    public static String baseOf(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }

    /** {@code ncpus} for {@code resources_max.ncpus}; empty if the name has no part. */
    public static String partOf(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1);
    }

    private int position(String name) {
        String base = baseOf(name).toLowerCase(Locale.ROOT);
        Integer position = positions.get(base);
        return position != null
                ? position
                : positionsByPrefix.getOrDefault(base.substring(0, base.indexOf('_') + 1), rows.size());
    }

    private PbsException unknown(String name) {
        String advice = "Millrace acts on no " + noun + " attribute " + Allowed.quoted(name);
        String suggestion = Spelling.suggestion(name, names());
        return PbsError.UNDEFINED_ATTRIBUTE
                .about(name)
                .advising(advice + "; " + (suggestion.isEmpty() ? "docs/reference.md lists them all" : suggestion));
    }
}
