package org.millrace.commands.admission.policy;

import java.util.List;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.order.OrderSettings;
import org.millrace.model.reservation.ReservedQueues;

/** Keeps a resource as it is for as long as scheduling depends on it. */
public final class ScheduledResources {
    private static final List<ObjectKind> KINDS =
            List.of(ObjectKind.QUEUE, ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.POLICY);

    private ScheduledResources() {}

    public static void requireUnused(String resource, Config config) {
        for (ConfigObject queue : config.all(ObjectKind.QUEUE)) {
            if (queue.list(ReservedQueues.RESOURCES).contains(resource)) {
                throw PbsError.RESOURCE_BUSY
                        .about("on reservation")
                        .advising("reservation " + queue.name() + " names " + resource);
            }
        }
        KINDS.stream().flatMap(kind -> config.all(kind).stream()).forEach(object -> requireUnusedOn(object, resource));
    }

    private static void requireUnusedOn(ConfigObject object, String resource) {
        OrderSettings.settingThatNames(resource, object).ifPresent(setting -> {
            throw PbsError.RESOURCE_BUSY
                    .about("on " + object.kind().attributes().noun())
                    .advising("first take " + resource + " out of " + object.title() + " " + setting);
        });
    }
}
