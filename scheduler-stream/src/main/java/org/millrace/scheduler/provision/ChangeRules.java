package org.millrace.scheduler.provision;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.provision.Provisioners;
import org.millrace.model.provision.VnodeValues;
import org.millrace.model.resource.ProvisionOptions;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * What the configuration says about changing vnodes.
 *
 * @param avoidsChanges whether {@code provision_policy} ranks vnodes by how long they would take to change
 */
public record ChangeRules(ResourceCatalog catalog, Provisioners hooks, boolean avoidsChanges) {
    public static ChangeRules of(Config config, PolicySettings settings) {
        return new ChangeRules(
                config.resources(),
                new Provisioners(config),
                settings.text("provision_policy").equals(Optional.of("avoid_provision")));
    }

    public static ChangeRules withoutHooks(ResourceCatalog catalog) {
        return new ChangeRules(catalog, new Provisioners(Config.EMPTY), false);
    }

    /** Why these resources could not be changed on the vnode even if it were idle, unless they could. */
    public Optional<WaitReason.Rule> obstacle(Topology topology, int vnode, Set<String> resources) {
        int host = topology.hostOf(vnode);
        boolean shared = topology.vnode(vnode).sharesHost() || topology.endOf(host) - topology.firstOf(host) > 1;
        if (shared && !options(resources).allMatch(ProvisionOptions::perVnode)) {
            return Optional.of(WaitReason.Rule.PROVISION_SHARED_HOST);
        }
        if (!new VnodeValues(topology.vnode(vnode).attributes()).isEnabled()) {
            return Optional.of(WaitReason.Rule.PROVISION_DISABLED);
        }
        return resources.stream().allMatch(hooks::covers)
                ? Optional.empty()
                : Optional.of(WaitReason.Rule.NO_PROVISION_HOOK);
    }

    /** How long one vnode is expected to take to change all of these. */
    public long seconds(Set<String> resources) {
        return options(resources).mapToLong(ProvisionOptions::seconds).sum();
    }

    private Stream<ProvisionOptions> options(Set<String> resources) {
        return resources.stream().map(catalog.provisioned()::get);
    }
}
