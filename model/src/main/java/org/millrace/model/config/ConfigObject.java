package org.millrace.model.config;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.AccessList;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.ValueType;

/**
 * The server, a queue, a resource or a hook: a name and the attributes that have been set, as canonical text. An
 * attribute that holds resources has one entry for each, named like {@code resources_max.ncpus}.
 *
 * @param serial rises in order of creation, which is the order of listings
 */
public record ConfigObject(ObjectKind kind, String name, long serial, SortedMap<String, String> attributes) {
    /** What is set, else the attribute's default. */
    public Optional<String> text(String attribute) {
        return Optional.ofNullable(attributes.get(attribute))
                .or(() -> kind.attributes().find(attribute).map(AttributeDef::defaultValue));
    }

    public boolean flag(String attribute) {
        return text(attribute).filter("True"::equalsIgnoreCase).isPresent();
    }

    /** A whole number, or a duration in seconds. */
    public Optional<Long> number(String attribute) {
        return text(attribute)
                .map(value -> isDigits(value)
                        ? Long.parseLong(value)
                        : Durations.parse(value).orElseGet(() -> Long.parseLong(value)));
    }

    /** Owners look up numbers for every command, and most are plain. */
    private static boolean isDigits(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) < '0' || value.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }

    public List<String> list(String attribute) {
        return text(attribute).map(ValueType::items).orElse(List.of());
    }

    /** The entries of an attribute such as {@code resources_max}, by resource. */
    public SortedMap<String, String> resources(String attribute) {
        SortedMap<String, String> byResource = new TreeMap<>();
        attributes
                .subMap(attribute + ".", attribute + "/")
                .forEach((key, value) -> byResource.put(key.substring(attribute.length() + 1), value));
        return byResource;
    }

    /** The value of an attribute such as {@code max_queued}. */
    public EntityLimits limits(String attribute) {
        return text(attribute).map(EntityLimits::parse).orElse(EntityLimits.NONE);
    }

    /** The entries of an attribute such as {@code max_queued_res}, by resource. */
    public SortedMap<String, EntityLimits> resourceLimits(String attribute) {
        SortedMap<String, EntityLimits> byResource = new TreeMap<>();
        resources(attribute).forEach((resource, limits) -> byResource.put(resource, EntityLimits.parse(limits)));
        return byResource;
    }

    public AccessList accessList(String attribute) {
        return new AccessList(list(attribute));
    }

    public boolean isExecutionQueue() {
        return "Execution".equals(attributes.get("queue_type"));
    }

    public boolean isRoutingQueue() {
        return "Route".equals(attributes.get("queue_type"));
    }

    /** As messages name it: {@code queue workq}. */
    public String title() {
        return kind.attributes().noun() + " " + name;
    }

    /** The same object with other attributes. */
    public ConfigObject with(SortedMap<String, String> newAttributes) {
        return new ConfigObject(kind, name, serial, newAttributes);
    }
}
