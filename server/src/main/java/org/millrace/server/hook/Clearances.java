package org.millrace.server.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.admission.job.JobPaths;
import org.millrace.model.Limits;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Request;
import org.millrace.model.request.ResourceValues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;

/** Checks what accepting {@code runjob} hooks changed, since admission does not see a change that lasts for one run. */
final class Clearances {
    private static final Set<String> SHAPING = Set.of("select", "place", "nodes", "procs");

    private Clearances() {}

    /** @param environment the name of the payload with the changed variables, if there are any */
    static Clearance of(
            Changes changes, Job job, Request chosen, ResourceCatalog catalog, @Nullable String environment) {
        JobPaths paths = new JobPaths(
                job.owner().host(), job.spec().attribute("submit_dir").orElse("/"));
        SortedMap<String, String> attributes =
                changes.without(Changes.RESOURCE).without(Changes.VARIABLE).asTexts();
        attributes.replaceAll((name, path) -> {
            if (path.isEmpty() || name.contains(".")) {
                throw PbsError.BAD_VALUE.about(name);
            }
            return paths.withHost(AttributeTable.JOB.require(name).canonical(path));
        });
        SortedMap<String, String> resources = changes.under(Changes.RESOURCE).asTexts();
        resources.replaceAll((name, value) -> value.isEmpty() ? "" : ResourceValues.jobWide(name, value, catalog));
        resources
                .entrySet()
                .removeIf(change -> change.getValue().equals(chosen.resources().getOrDefault(change.getKey(), "")));
        resources.keySet().forEach(name -> requireUnplaced(name, catalog));
        changes.under(Changes.VARIABLE).asTexts().forEach(Clearances::requirePassable);
        return new Clearance(attributes, resources, environment);
    }

    private static void requireUnplaced(String name, ResourceCatalog catalog) {
        if (SHAPING.contains(name)
                || catalog.find(name)
                        .filter(resource -> resource.isConsumable() || resource.isHostLevel())
                        .isPresent()) {
            throw PbsError.HOOK_ERROR.saying(
                    "cannot modify " + Changes.RESOURCE + name + " once the job has been placed");
        }
    }

    private static void requirePassable(String name, String value) {
        String entry = name + "=" + value;
        if (name.isEmpty()
                || name.contains("=")
                || entry.contains("\0")
                || entry.getBytes(UTF_8).length >= Limits.WORD_BYTES) {
            throw PbsError.BAD_VALUE.about("Variable_List");
        }
    }
}
