package org.millrace.commands.node;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.provision.VnodeValues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.owner.Step;

/** What managers may do to a vnode's provisioning attributes, and to a vnode that is being provisioned. */
final class ProvisionGuards {
    private ProvisionGuards() {}

    static void requireDeletable(NodeState state, String name) {
        if (state.provisions().of(name).isPresent()) {
            throw PbsError.DELETION_WHILE_PROVISIONING.exception();
        }
    }

    static void requireChangeable(NodeState state, String name, List<Setting> settings, Step step) {
        if (state.provisions().of(name).isEmpty()) {
            return;
        }
        for (Setting setting : settings) {
            String attribute = AttributeTable.NODE.require(setting.attribute()).name();
            if (attribute.equals("state")) {
                throw PbsError.STATE_WHILE_PROVISIONING.exception();
            }
            if (attribute.equals(VnodeValues.ENABLE)
                    || VnodeValues.resourceOf(attribute).isPresent()
                    || mayChangeList(attribute, AttributeTable.partOf(setting.attribute()), step.config())) {
                throw PbsError.ATTRIBUTE_WHILE_PROVISIONING.exception();
            }
        }
    }

    /** Without a resource, the setting unsets them all. */
    private static boolean mayChangeList(String attribute, String resource, Config config) {
        return attribute.equals("resources_available")
                && (resource.isEmpty() || config.resources().provisioned().containsKey(resource));
    }

    /** Checks what a request would make of the attributes that have been set. */
    static void requireValid(NodeDraft node, Map<String, String> after, Step step) {
        Config config = step.config();
        Set<String> provisioned = config.resources().provisioned().keySet();
        VnodeValues was = new VnodeValues(node.sources().set());
        VnodeValues values = new VnodeValues(after);
        if (provisioned.stream().anyMatch(resource -> !was.listed(resource).equals(values.listed(resource)))) {
            step.require(Role.MANAGER);
        }
        if (values.isEnabled() && !was.isEnabled() && isServers(node.host(), config)) {
            throw PbsError.PROVISIONING_ON_SERVER.exception();
        }
        values.current().forEach((resource, value) -> {
            if (!provisioned.contains(resource)) {
                throw PbsError.UNDEFINED_ATTRIBUTE
                        .about(VnodeValues.CURRENT + resource)
                        .advising(resource + " is not a provisioning resource");
            }
            if (!values.listed(resource).contains(value)) {
                throw unlisted(resource, value);
            }
        });
    }

    private static PbsException unlisted(String resource, String value) {
        PbsError error = PbsError.CURRENT_VALUE_UNLISTED;
        PbsException refusal = resource.equals(ResourceCatalog.IMAGE)
                ? error.exception()
                : error.saying("Current " + resource + " does not match with " + VnodeValues.AVAILABLE + resource);
        return refusal.advising("list " + Allowed.quoted(value) + " there, or unset " + VnodeValues.CURRENT + resource);
    }

    /** Every server that has started has its host among the server's accounts. */
    private static boolean isServers(String host, Config config) {
        return config.isThisServer(host)
                || config.server().list("server_accounts").stream().anyMatch(("root@" + host)::equalsIgnoreCase);
    }
}
