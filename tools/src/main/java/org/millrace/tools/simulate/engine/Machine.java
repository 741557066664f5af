package org.millrace.tools.simulate.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.tools.LaunchException;
import org.millrace.tools.simulate.workload.HostSizes;
import org.millrace.tools.simulate.workload.Selects;
import org.millrace.tools.simulate.workload.Workload;

/** Where a simulation's nodes come from, which decides how much of a job's request they can be asked for. */
enum Machine {
    /** One vnode with all the CPUs. */
    POOL,
    /** The hosts that an accounting log names. */
    GUESSED,
    CONFIGURED;

    /** Admission works these out from {@code select}. */
    private static final Set<String> DERIVED = Set.of("nodect", "nodes", "procs", "job_wide");

    /** @param poolCpus asked for by the user; else 0 */
    static Machine build(Administration administration, Workload workload, long poolCpus) {
        if (!administration.nodes().isEmpty()) {
            if (poolCpus > 0) {
                throw new LaunchException(
                        "--ncpus would replace the nodes that the configuration has; change those in a policy file");
            }
            return CONFIGURED;
        }
        if (poolCpus == 0 && !workload.hosts().isEmpty()) {
            workload.hosts().forEach((host, amounts) -> addNode(administration, host, amounts));
            return GUESSED;
        }
        long cpus = poolCpus > 0 ? poolCpus : workload.cpus();
        if (cpus == 0) {
            throw new LaunchException(workload.name() + " does not say how many CPUs its machine has; give --ncpus");
        }
        addNode(administration, "pool", Map.of("ncpus", cpus));
        return POOL;
    }

    private static void addNode(Administration administration, String name, Map<String, Long> amounts) {
        Map<String, String> attributes = new HashMap<>();
        amounts.forEach((resource, amount) -> attributes.put("resources_available." + resource, Long.toString(amount)));
        administration.makeUp(ObjectKind.NODE, name, attributes);
    }

    /** The resource list without what this machine and its configuration know nothing of. */
    SortedMap<String, String> fit(Map<String, String> traced, ResourceCatalog catalog) {
        SortedMap<String, String> request = new TreeMap<>(traced);
        request.keySet()
                .removeIf(name -> DERIVED.contains(name)
                        || catalog.find(name)
                                .filter(resource -> !resource.isHostLevel() && mayBeAskedFor(resource))
                                .isEmpty());
        String select = requireNonNull(traced.get("select"));
        switch (this) {
            case POOL -> {
                request.put("select", "1:ncpus=" + Selects.cpus(select).orElseThrow());
                request.remove("place");
            }
            case GUESSED -> {
                request.put("select", Selects.keeping(select, HostSizes.RESOURCES::containsKey));
                request.computeIfPresent("place", (name, place) -> withoutGroup(place));
            }
            case CONFIGURED ->
                request.put(
                        "select",
                        Selects.keeping(
                                select,
                                name -> catalog.find(name)
                                        .filter(Machine::mayBeAskedFor)
                                        .isPresent()));
        }
        return request;
    }

    private static boolean mayBeAskedFor(ResourceDef resource) {
        return !resource.has('r') && !resource.has('i');
    }

    private static @Nullable String withoutGroup(String place) {
        String rest = place.replaceAll("group=[^:]*:?", "").replaceFirst(":$", "");
        return rest.isEmpty() ? null : rest;
    }
}
