package org.millrace.commands.admission.partition;

import java.util.List;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.policy.Scheds;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.partition.CycleCommand;

/** A write of {@code scheduling=True} starts a cycle at once, even if it changes nothing. */
public final class CycleRequests {
    private static final String SCHEDULING = "scheduling";

    private CycleRequests() {}

    /** To be called once the changes have been made. */
    public static void send(List<AdmissionCommand.Manage> changes, Step step) {
        changes.stream()
                .filter(change -> change.kind() == ObjectKind.SERVER || change.kind() == ObjectKind.SCHED)
                .filter(change -> change.settings().stream()
                        .anyMatch(setting -> setting.attribute().equalsIgnoreCase(SCHEDULING)))
                .flatMap(change -> Scheds.find(step.config(), schedOf(change)).stream())
                .filter(sched -> sched.flag(SCHEDULING))
                .flatMap(sched -> Scheds.partitionOf(sched).stream())
                .distinct()
                .forEach(partition -> step.send(Address.scheduler(partition), new CycleCommand.CycleNow()));
    }

    private static String schedOf(AdmissionCommand.Manage change) {
        return change.kind() == ObjectKind.SERVER || change.name().isEmpty() ? Scheds.DEFAULT : change.name();
    }
}
