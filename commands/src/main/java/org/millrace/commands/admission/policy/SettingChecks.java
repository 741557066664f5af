package org.millrace.commands.admission.policy;

import java.util.Collection;
import java.util.List;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;

/** What the scheduling settings of the server, a sched or a policy must agree with in the rest of the configuration. */
public final class SettingChecks {
    private static final String FORMULA = "job_sort_formula";

    private SettingChecks() {}

    public static void requireUsable(ConfigObject object, Config config) {
        requireOneFormula(object, config);
    }

    /** Refuses by name what OpenPBS has and Millrace leaves out on purpose. */
    public static void requireSupported(List<Setting> settings) {
        if (settings.stream().anyMatch(setting -> setting.attribute().equalsIgnoreCase("peer_queue"))) {
            throw PbsError.NOT_SUPPORTED
                    .exception()
                    .advising("peer_queue is not supported: jobs run only in the cluster that they were sent to");
        }
    }

    private static void requireOneFormula(ConfigObject object, Config config) {
        String formula = object.attributes().get(FORMULA);
        Collection<ConfigObject> rivals = switch (object.kind()) {
            case SERVER -> config.all(ObjectKind.SCHED);
            case SCHED -> List.of(config.server());
            default -> List.of();
        };
        for (ConfigObject rival : rivals) {
            if (formula != null && !formula.equals(rival.attributes().getOrDefault(FORMULA, formula))) {
                throw PbsError.FORMULA_CONFLICT
                        .exception()
                        .advising("unset " + FORMULA + " on " + rival.title() + ", or put this one on a policy");
            }
        }
    }
}
