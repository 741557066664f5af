package org.millrace.projections.query;

import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.resource.ResourceDef;
import org.millrace.schemas.scheduler.Allocation;

/**
 * A caller, and what they may see.
 *
 * @param config as of the moment that is looked at
 * @param rules the present configuration, which decides even who sees the past
 */
public record Viewer(Identity caller, Role role, Config config, Config rules) {
    public static Viewer of(Identity caller, Config config) {
        return of(caller, config, config);
    }

    public static Viewer of(Identity caller, Config config, Config rules) {
        return new Viewer(caller, rules.roleOf(caller), config, rules);
    }

    /** Whether a job of this owner is visible. */
    public Predicate<Identity> seesJobsOf() {
        boolean seesAll = role.includes(Role.OPERATOR) || rules.server().flag("query_other_jobs");
        return seesAll ? owner -> true : this::is;
    }

    /** Environments and command lines often hold secrets. */
    public boolean seesPayloadsOf(Identity owner) {
        return role.includes(Role.MANAGER) || is(owner);
    }

    public boolean sees(ResourceDef resource) {
        return role.includes(Role.OPERATOR) || !(resource.has('i') || isHiddenNow(resource.name()));
    }

    private boolean isHiddenNow(String resource) {
        return rules.resources().find(resource).filter(now -> now.has('i')).isPresent();
    }

    public boolean seesResource(String name) {
        return config.resources().find(name).map(this::sees).orElse(true);
    }

    /** Without the resources that are hidden from the caller. */
    public Allocation view(Allocation allocation) {
        return allocation.keeping(this::seesResource);
    }

    private boolean is(Identity owner) {
        return rules.isSameUser(caller, owner);
    }
}
