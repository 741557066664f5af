package org.millrace.projections.query;

import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.resource.ResourceDef;

/** A caller, and what the configuration lets them see. */
public record Viewer(Identity caller, Role role, Config config) {
    public static Viewer of(Identity caller, Config config) {
        return new Viewer(caller, config.roleOf(caller), config);
    }

    /** Whether a job of this owner is visible. */
    public Predicate<Identity> seesJobsOf() {
        boolean seesAll = role.includes(Role.OPERATOR) || config.server().flag("query_other_jobs");
        return seesAll ? owner -> true : this::is;
    }

    /** Environments and command lines often hold secrets. */
    public boolean seesPayloadsOf(Identity owner) {
        return role.includes(Role.MANAGER) || is(owner);
    }

    public boolean sees(ResourceDef resource) {
        return role.includes(Role.OPERATOR) || !resource.has('i');
    }

    public boolean seesResource(String name) {
        return config.resources().find(name).map(this::sees).orElse(true);
    }

    private boolean is(Identity owner) {
        return config.isSameUser(caller, owner);
    }
}
