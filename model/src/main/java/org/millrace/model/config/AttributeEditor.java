package org.millrace.model.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.config.Setting.Operation;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;

/** Applies what {@code qmgr} sets, adds, removes and unsets to an object's attributes, as its table allows. */
public final class AttributeEditor {
    /** For all of an object's attributes together, so that any change fits one record. */
    private static final int OBJECT_BYTES = 128 << 10;

    private static final int HOOK_BYTES = 384 << 10;
    private static final int MOST_SETTINGS = 1000;

    private final ObjectKind kind;
    private final Role role;
    private final ResourceCatalog catalog;

    public AttributeEditor(ObjectKind kind, Role role, ResourceCatalog catalog) {
        this.kind = kind;
        this.role = role;
        this.catalog = catalog;
    }

    /** The attributes after all of these settings, in order. One that is refused refuses them all. */
    public SortedMap<String, String> edit(SortedMap<String, String> before, List<Setting> settings) {
        if (settings.size() > MOST_SETTINGS) {
            throw PbsError.TOO_LARGE.exception().advising("one request sets at most " + MOST_SETTINGS + " attributes");
        }
        SortedMap<String, String> attributes = new TreeMap<>(before);
        for (Setting setting : settings) {
            apply(setting, attributes);
            requireRoom(attributes);
        }
        return attributes;
    }

    private void apply(Setting setting, SortedMap<String, String> attributes) {
        AttributeDef attribute = settable(setting.attribute());
        String part = AttributeTable.partOf(setting.attribute());
        if (attribute.holdsResources() && setting.operation() == Operation.UNSET && part.isEmpty()) {
            attributes.subMap(attribute.name() + ".", attribute.name() + "/").clear();
            return;
        }
        if (attribute.holdsResources() == part.isEmpty()) {
            throw misnamed(attribute, setting.attribute());
        }
        String key = part.isEmpty() ? attribute.name() : attribute.name() + "." + part;
        Optional<ResourceDef> resource = part.isEmpty() ? Optional.empty() : Optional.of(resource(key, part));
        String value = setting.operation() == Operation.UNSET
                ? ""
                : newValue(attribute, resource, key, attributes.getOrDefault(key, ""), setting);
        if (value.isEmpty()) {
            attributes.remove(key);
        } else {
            attributes.put(key, value);
        }
    }

    private AttributeDef settable(String name) {
        AttributeDef attribute = kind.attributes().require(name);
        if (attribute.isReadOnly()) {
            throw PbsError.READ_ONLY.about(" " + attribute.name());
        }
        if (!attribute.isSettableBy(role)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only a manager may set " + attribute.name());
        }
        return attribute;
    }

    private ResourceDef resource(String key, String name) {
        return catalog.find(name).orElseThrow(() -> {
            String nearest = Spelling.suggestion(name, catalog.names());
            return PbsError.UNKNOWN_RESOURCE
                    .about(key)
                    .advising(nearest.isEmpty() ? "define it first, with \"create resource\"" : nearest);
        });
    }

    /** Empty if nothing is left. */
    private static String newValue(
            AttributeDef attribute, Optional<ResourceDef> resource, String key, String current, Setting setting) {
        ValueType type =
                resource.map(ResourceDef::type).orElse(attribute.holdsLimits() ? ValueType.LONG : attribute.type());
        if (attribute.holdsLimits()) {
            return newLimits(type, key, current, setting).toString();
        }
        String start = current.isEmpty() ? Objects.requireNonNullElse(attribute.defaultValue(), "") : current;
        String combined = combine(type, key, start, setting);
        if (combined.isEmpty() && (type == ValueType.STRING || type == ValueType.STRING_ARRAY)) {
            return "";
        }
        return resource.map(found -> resourceValue(found, key, combined))
                .orElseGet(() -> attribute.canonical(combined));
    }

    private static EntityLimits newLimits(ValueType type, String key, String current, Setting setting) {
        if (!type.isNumeric()) {
            throw PbsError.BAD_VALUE.about(key).advising("only a resource that is a number can be limited");
        }
        if (setting.value().length() > OBJECT_BYTES) {
            throw PbsError.TOO_LARGE.about(key).advising("limit groups, or use PBS_GENERIC");
        }
        return switch (setting.operation()) {
            case ADD -> EntityLimits.parse(current).with(EntityLimits.parse(setting.value(), type));
            case REMOVE -> EntityLimits.parse(current).without(EntityLimits.parse(setting.value()));
            case SET, UNSET -> EntityLimits.parse(setting.value(), type);
        };
    }

    private static String combine(ValueType type, String key, String current, Setting setting) {
        if (setting.operation() == Operation.SET) {
            return setting.value();
        }
        boolean adding = setting.operation() == Operation.ADD;
        if (type == ValueType.STRING_ARRAY) {
            Set<String> items = new LinkedHashSet<>(ValueType.items(current));
            ValueType.items(setting.value()).forEach(adding ? items::add : items::remove);
            return String.join(",", items);
        }
        if (!type.isNumeric()) {
            throw PbsError.BAD_VALUE.about(key).advising("+= and -= are for numbers, lists and limits; write =");
        }
        long step = type.amount(type.canonical(setting.value()).orElseThrow(() -> illegal(key, type, setting.value())));
        long result = (current.isEmpty() ? 0 : type.amount(current)) + (adding ? step : -step);
        if (result < 0 && (type == ValueType.SIZE || type == ValueType.DURATION)) {
            throw PbsError.BAD_VALUE.about(key).advising(key + " cannot go below 0");
        }
        return type == ValueType.SIZE ? sizeOf(result) : type.format(result);
    }

    private static String sizeOf(long bytes) {
        return bytes % 1024 == 0 ? Size.inLargestUnit(bytes).toString() : new Size(bytes, 0).toString();
    }

    private static String resourceValue(ResourceDef resource, String key, String text) {
        String value = Optional.of(text)
                .filter(typed -> typed.length() <= Allowed.USUAL_LENGTH && Allowed.isOneLine(typed))
                .flatMap(resource.type()::canonical)
                .orElseThrow(() -> illegal(key, resource.type(), text));
        if (resource.type().isNumeric() && (resource.builtIn() || resource.isConsumable()) && value.startsWith("-")) {
            throw PbsError.BAD_VALUE.about(key).advising(key + " cannot go below 0");
        }
        return value;
    }

    private void requireRoom(SortedMap<String, String> attributes) {
        int most = kind == ObjectKind.HOOK ? HOOK_BYTES : OBJECT_BYTES;
        if (StoredSize.of(attributes) > most) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("the attributes of a " + kind.attributes().noun() + " take at most " + (most >> 10)
                            + " KB");
        }
    }

    private static PbsException illegal(String key, ValueType type, String text) {
        return PbsError.BAD_VALUE
                .about(key)
                .advising(key + " takes " + Allowed.describe(type) + ", not " + Allowed.quoted(text));
    }

    private static PbsException misnamed(AttributeDef attribute, String typed) {
        return attribute.holdsResources()
                ? PbsError.UNKNOWN_RESOURCE
                        .about(typed)
                        .advising("name a resource, as in " + attribute.name() + ".ncpus")
                : PbsError.UNDEFINED_ATTRIBUTE.about(typed).advising(attribute.name() + " holds no resources");
    }
}
