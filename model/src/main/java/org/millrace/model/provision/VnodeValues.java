package org.millrace.model.provision;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a vnode's attributes say about provisioning resources. */
public final class VnodeValues {
    public static final String ENABLE = "provision_enable";
    public static final String CURRENT = "current_";
    public static final String AVAILABLE = "resources_available.";

    /** A value that has a comma is listed in quotes. */
    private static final Pattern ITEM = Pattern.compile("\"([^\"]*)\"(?=,|$)|'([^']*)'(?=,|$)|([^,]+)");

    private final Map<String, String> attributes;

    public VnodeValues(Map<String, String> attributes) {
        this.attributes = attributes;
    }

    /** The resource that an attribute such as {@code current_aoe} is about. */
    public static Optional<String> resourceOf(String attribute) {
        return attribute.startsWith(CURRENT) ? Optional.of(attribute.substring(CURRENT.length())) : Optional.empty();
    }

    public boolean isEnabled() {
        return "True".equals(attributes.get(ENABLE));
    }

    /** The values that it can take. */
    public List<String> listed(String resource) {
        return ITEM.matcher(attributes.getOrDefault(AVAILABLE + resource, ""))
                .results()
                .flatMap(item -> Stream.of(item.group(1), item.group(2), item.group(3)))
                .filter(Objects::nonNull)
                .toList();
    }

    public boolean listsAll(Map<String, String> values) {
        return values.entrySet().stream()
                .allMatch(value -> listed(value.getKey()).contains(value.getValue()));
    }

    /** The values that it has, by resource. */
    public SortedMap<String, String> current() {
        SortedMap<String, String> current = new TreeMap<>();
        attributes.forEach((name, value) -> resourceOf(name).ifPresent(resource -> current.put(resource, value)));
        return current;
    }

    /** Those of these values that it does not have. */
    public SortedMap<String, String> lacking(Map<String, String> values) {
        SortedMap<String, String> lacking = new TreeMap<>(values);
        lacking.entrySet().removeIf(value -> value.getValue().equals(attributes.get(CURRENT + value.getKey())));
        return lacking;
    }
}
