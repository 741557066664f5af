package org.millrace.server.rest.stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceDef;
import org.millrace.projections.query.Viewer;

/** Takes out of events the values that a caller may not read. */
final class Redaction {
    /** The names of stored scripts, the ids of agents' spools, requests that wait, and what hooks have changed. */
    private static final Set<String> FOR_NOBODY =
            Set.of("payload", "spool", "requester", "asker", "waiter", "clearance");

    /** What {@code qstat} shows only to managers, as {@code schedselect}, {@code queue_rank} and {@code egroup}. */
    private static final Set<String> FOR_MANAGERS =
            Set.of("chunks", "rank", "groups", "weight", "sources", "settings", "notice");

    private final Viewer viewer;
    private final Set<String> hiddenResources;

    Redaction(Viewer viewer) {
        this.viewer = viewer;
        hiddenResources = viewer.config().resources().all().stream()
                .filter(resource -> !viewer.sees(resource))
                .map(ResourceDef::name)
                .collect(Collectors.toSet());
    }

    List<ConfigObject> of(List<ConfigObject> objects) {
        return objects.stream()
                .filter(object -> object.kind() != ObjectKind.HOOK)
                .filter(object -> object.kind() != ObjectKind.RESOURCE || viewer.sees(Config.resourceDef(object)))
                .map(this::readable)
                .toList();
    }

    private ConfigObject readable(ConfigObject object) {
        SortedMap<String, String> attributes = new TreeMap<>(object.attributes());
        attributes.keySet().removeIf(name -> !isReadable(object.kind(), name));
        return object.with(attributes);
    }

    /** Members are known by name wherever they stand, so that a new event is covered too. */
    void applyTo(JsonNode event) {
        event.properties().forEach(member -> visit(member.getKey(), member.getValue()));
        if (event instanceof ObjectNode members) {
            members.properties().removeIf(member -> isWithheld(member.getKey()));
        }
    }

    private void visit(String name, JsonNode value) {
        if (value instanceof ArrayNode items) {
            items.removeIf(item -> namesHiddenResource(item.isTextual() ? item : item.path("resource")));
            items.forEach(item -> visit(name, item));
        } else if (value instanceof ObjectNode members) {
            if (members.get("attributes") instanceof ObjectNode attributes
                    && (name.equals("spec") || name.equals("node"))) {
                ObjectKind kind = name.equals("spec") ? kindOfSpec(members) : ObjectKind.NODE;
                attributes.properties().removeIf(attribute -> !isReadable(kind, attribute.getKey()));
            }
            members.properties().removeIf(member -> isHiddenResource(member.getKey()));
            applyTo(members);
        }
    }

    private static ObjectKind kindOfSpec(ObjectNode spec) {
        return spec.has("occurrences") ? ObjectKind.RESERVATION : ObjectKind.JOB;
    }

    private boolean isWithheld(String member) {
        return FOR_NOBODY.contains(member) || (viewer.role() != Role.MANAGER && FOR_MANAGERS.contains(member));
    }

    private boolean namesHiddenResource(JsonNode text) {
        return text.isTextual() && isHiddenResource(text.asText());
    }

    /** By its own name, or as a part, such as {@code resources_max.secret}. */
    private boolean isHiddenResource(String name) {
        return hiddenResources.contains(name) || hiddenResources.contains(AttributeTable.partOf(name));
    }

    private boolean isReadable(ObjectKind kind, String attribute) {
        return kind.attributes()
                .find(attribute)
                .filter(row -> row.isReadableBy(viewer.role()) && row.shape() != AttributeDef.Shape.VARIABLES)
                .isPresent();
    }
}
