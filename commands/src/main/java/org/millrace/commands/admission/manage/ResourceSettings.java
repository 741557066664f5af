package org.millrace.commands.admission.manage;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.QueueDefaults;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Refuses resources on the server or a queue that could have no effect there, or would get every job refused. */
final class ResourceSettings {
    /** They describe a layout, so there is no more or less of them. */
    private static final Set<String> LAYOUTS = Set.of("select", "place", "nodes", "procs");

    private ResourceSettings() {}

    /** @param object the server or one of its queues */
    static void requireUsable(ConfigObject server, ConfigObject object, ResourceCatalog catalog) {
        for (String key : object.attributes().keySet()) {
            catalog.find(AttributeTable.partOf(key))
                    .flatMap(resource -> fault(AttributeTable.baseOf(key), resource))
                    .ifPresent(advice -> {
                        throw PbsError.BAD_VALUE.about(key).advising(advice);
                    });
        }
        // Some defaults apply only to a job that has no select, and others only to one that has.
        RequestDefaults defaults = QueueDefaults.of(server, object);
        Requests.build(new TreeMap<>(), defaults, catalog);
        Requests.build(new TreeMap<>(Map.of("select", "1")), defaults, catalog);
    }

    private static Optional<String> fault(String attribute, ResourceDef resource) {
        if (attribute.equals("default_chunk") && !resource.isHostLevel()) {
            return Optional.of(resource.name() + " is job-wide, so it belongs in resources_default");
        }
        if (LAYOUTS.contains(resource.name()) && !attribute.equals("resources_default")) {
            return Optional.of(resource.name() + " is not an amount; use nodect or ncpus");
        }
        if (attribute.equals("resources_available") && !resource.isConsumable()) {
            return Optional.of(
                    resource.name() + " is not consumed, so it cannot run out; to bound it, set resources_max");
        }
        if (attribute.endsWith("_res") && !resource.type().isNumeric()) {
            return Optional.of("only a resource that is a number can be limited");
        }
        return Optional.empty();
    }
}
