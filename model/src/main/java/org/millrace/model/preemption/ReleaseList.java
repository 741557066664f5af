package org.millrace.model.preemption;

import java.util.HashSet;
import java.util.Set;
import org.millrace.model.config.Config;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** The server's list of the resources that a suspended job gives back. While it is unset, all are. */
public final class ReleaseList {
    public static final String ATTRIBUTE = "restrict_res_to_release_on_suspend";
    public static final String SYNONYM = "res_released_on_susp";

    private final ResourceCatalog catalog;
    private final boolean set;
    private final Set<String> names;

    public ReleaseList(Config config, PolicySettings settings) {
        catalog = config.resources();
        names = new HashSet<>(config.server().list(ATTRIBUTE));
        set = !names.isEmpty();
        // Only its script knows whether a stopped job still has such a resource.
        DynamicResource.parseAll(settings.list(DynamicResource.SETTING))
                .forEach(dynamic -> names.remove(dynamic.resource()));
    }

    public boolean isSet() {
        return set;
    }

    public boolean retains(String resource) {
        return set && !names.contains(resource) && isConsumable(resource);
    }

    private boolean isConsumable(String resource) {
        return catalog.find(resource).filter(ResourceDef::isConsumable).isPresent();
    }
}
