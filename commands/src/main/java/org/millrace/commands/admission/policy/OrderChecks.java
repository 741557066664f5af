package org.millrace.commands.admission.policy;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.order.OrderSettings;

/** Refuses a setting that could not order jobs or vnodes, and a script from anyone but the account that would run it. */
public final class OrderChecks {
    private OrderChecks() {}

    public static void requireUsable(ConfigObject object, Identity caller, Config config) {
        NavigableMap<String, String> changed = new TreeMap<>(object.attributes());
        config.find(object.kind(), object.name())
                .ifPresent(was -> was.attributes().forEach(changed::remove));
        if (changed.containsKey(DynamicResource.SETTING) && !config.isServerAccount(caller)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("the scripts of server_dyn_res run as " + config.account() + ", who alone may set it");
        }
        // Only what is new, so that a resource deleted since does not stand in the way of other changes.
        OrderSettings.requireUsable(object.with(changed), config.resources());
    }
}
