package org.millrace.model.alternative;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Works on resource lists as they are given after {@code -l}, before they are checked. */
public final class ResourceLists {
    /** The resources that each describe all of a job's chunks. */
    public static final Set<String> CHUNK_FORMS = Set.of("select", "nodes", "procs");

    private static final String ATTRIBUTE = "Resource_List";

    private ResourceLists() {}

    /** The {@code Resource_List.NAME} among these attributes, by resource. */
    public static SortedMap<String, String> among(Map<String, String> attributes) {
        SortedMap<String, String> resources = new TreeMap<>();
        attributes.forEach((name, value) -> {
            if (isResource(name)) {
                resources.put(AttributeTable.partOf(name), value);
            }
        });
        return resources;
    }

    /** All the other attributes. */
    public static SortedMap<String, String> besides(Map<String, String> attributes) {
        SortedMap<String, String> others = new TreeMap<>(attributes);
        others.keySet().removeIf(ResourceLists::isResource);
        return others;
    }

    /** Named like {@code Resource_List.NAME}. */
    public static SortedMap<String, String> asAttributes(Map<String, String> resources) {
        SortedMap<String, String> attributes = new TreeMap<>();
        resources.forEach((name, value) -> attributes.put(ATTRIBUTE + "." + name, value));
        return attributes;
    }

    private static boolean isResource(String attribute) {
        return AttributeTable.baseOf(attribute).equalsIgnoreCase(ATTRIBUTE);
    }

    public static boolean describesChunks(Map<String, String> list) {
        return CHUNK_FORMS.stream()
                .anyMatch(form -> !list.getOrDefault(form, "").isEmpty());
    }

    /** The list with what it does not set itself, for the whole job or in its chunks, taken from another. */
    public static SortedMap<String, String> filled(Map<String, String> list, Map<String, String> weaker) {
        SortedMap<String, String> all = new TreeMap<>(weaker);
        for (String form : CHUNK_FORMS) {
            String chunks = list.get(form);
            if (chunks != null) {
                all.keySet().removeIf(name -> CHUNK_FORMS.contains(name) || isNamedIn(chunks, name));
            }
        }
        all.putAll(list);
        return all;
    }

    private static boolean isNamedIn(String chunks, String resource) {
        String spelling = resource.equals("ncpus") ? "ncpus|ppn" : Pattern.quote(resource);
        return Pattern.compile("(?<![\\w.-])(?:" + spelling + ")\\s*[=<>!]")
                .matcher(chunks)
                .find();
    }

    /** Without anything that belongs in chunks or describes them. */
    public static SortedMap<String, String> jobWide(Map<String, String> list, ResourceCatalog catalog) {
        SortedMap<String, String> kept = new TreeMap<>(list);
        kept.keySet().removeIf(name -> !isJobWide(name, catalog));
        return kept;
    }

    /** An unknown name counts, and is refused when the list is checked. */
    static boolean isJobWide(String name, ResourceCatalog catalog) {
        return !CHUNK_FORMS.contains(name)
                && !name.equals(JsonSelect.NAME)
                && !name.equals(JobWideParts.NAME)
                && catalog.find(name).filter(ResourceDef::isHostLevel).isEmpty();
    }

    /** What has the same value in every list, however that is spelt. */
    public static SortedMap<String, String> sharedBy(
            List<? extends Map<String, String>> lists, ResourceCatalog catalog) {
        SortedMap<String, String> shared = new TreeMap<>(lists.get(0));
        for (Map<String, String> list : lists) {
            shared.entrySet().removeIf(entry -> {
                String name = entry.getKey();
                String other = list.get(name);
                return other == null || !spelt(name, other, catalog).equals(spelt(name, entry.getValue(), catalog));
            });
        }
        return shared;
    }

    private static String spelt(String name, String value, ResourceCatalog catalog) {
        return catalog.find(name)
                .flatMap(resource -> resource.type().canonical(value))
                .orElse(value);
    }
}
