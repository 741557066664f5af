package org.millrace.scheduler.policy;

import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ValueType;

/** The resources that the {@code resources} setting has the scheduler check. The others are ignored in placing a job. */
public final class CheckedResources {
    private static final String OFFERED = "resources_available";

    private final Set<String> listed;
    private final Config config;

    public CheckedResources(PolicySettings settings, Config config) {
        this.listed = Set.copyOf(settings.list("resources"));
        this.config = config;
    }

    public boolean contains(String resource) {
        return listed.isEmpty()
                || listed.contains(resource)
                || resource.equals("ncpus")
                || config.resources()
                        .find(resource)
                        .filter(found -> found.type() == ValueType.BOOLEAN)
                        .isPresent();
    }

    /** The configuration, less what the server and queues offer of resources that are not checked. */
    public Config config() {
        if (listed.isEmpty()) {
            return config;
        }
        return new Config(config.objects().map(this::withoutUnchecked).toList());
    }

    private ConfigObject withoutUnchecked(ConfigObject object) {
        SortedMap<String, String> attributes = new TreeMap<>(object.attributes());
        object.resources(OFFERED).keySet().stream()
                .filter(resource -> !contains(resource))
                .forEach(resource -> attributes.remove(OFFERED + "." + resource));
        return object.with(attributes);
    }
}
