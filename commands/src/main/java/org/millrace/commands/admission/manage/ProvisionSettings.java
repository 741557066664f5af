package org.millrace.commands.admission.manage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ProvisionOptions;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** The provisioning options of a resource, as {@code qmgr} sets them. */
final class ProvisionSettings {
    private static final List<String> OPTIONS =
            List.of(ProvisionOptions.SCOPE, ProvisionOptions.TIME, ProvisionOptions.PER_VNODE);

    private ProvisionSettings() {}

    /** A predefined resource is stored only once it is changed. Until then this stands for it. */
    static Optional<ConfigObject> predefined(String name, Config config) {
        if (!ResourceCatalog.BUILT_IN.provisioned().containsKey(name)) {
            return Optional.empty();
        }
        return config.find(ObjectKind.RESOURCE, name)
                .or(() -> Optional.of(NewObjects.start(ObjectKind.RESOURCE, name, config)
                        .with(new TreeMap<>(
                                Map.of("type", "string_array", "flag", "h", ProvisionOptions.SWITCH, "True")))));
    }

    /** The resource without options that no longer apply. Refuses options that would have no effect. */
    static ConfigObject checked(ConfigObject resource, ConfigObject before) {
        ResourceDef meant = Config.resourceDef(resource);
        if (meant.isProvisioned()) {
            if (meant.type() != ValueType.STRING_ARRAY || !meant.flags().equals("h")) {
                throw PbsError.BAD_VALUE
                        .about(ProvisionOptions.SWITCH)
                        .advising("a provisioning resource has type=string_array and flag=h");
            }
            return resource;
        }
        if (meant.builtIn()) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising(meant.name() + " is built in as a provisioning resource");
        }
        SortedMap<String, String> attributes = new TreeMap<>(resource.attributes());
        attributes.remove(ProvisionOptions.SWITCH);
        for (String option : OPTIONS) {
            String dropped = attributes.remove(option);
            if (dropped != null && !dropped.equals(before.attributes().get(option))) {
                throw PbsError.BAD_VALUE.about(option).advising(option + " is only for a resource with provision=True");
            }
        }
        return resource.with(attributes);
    }

    /** The options that waiting and running jobs depend on. */
    static String meaning(ConfigObject resource) {
        ProvisionOptions options = Config.resourceDef(resource).provision();
        return options == null ? "" : options.scope() + " " + options.perVnode();
    }
}
