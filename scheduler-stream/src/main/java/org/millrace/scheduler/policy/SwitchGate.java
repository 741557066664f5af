package org.millrace.scheduler.policy;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.scheduler.WaitReason;

/** The server's {@code scheduling} and each queue's {@code started}. */
final class SwitchGate implements Gate {
    private final boolean scheduling;
    private final Set<String> startedQueues;

    SwitchGate(Config config) {
        scheduling = config.server().flag("scheduling");
        startedQueues = config.all(ObjectKind.QUEUE).stream()
                .filter(queue -> queue.flag("started"))
                .map(ConfigObject::name)
                .collect(Collectors.toSet());
    }

    boolean isScheduling() {
        return scheduling;
    }

    @Override
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        if (!startedQueues.contains(applicant.holder().queue())) {
            return Optional.of(WaitReason.of(WaitReason.Rule.QUEUE_NOT_STARTED));
        }
        return scheduling ? Optional.empty() : Optional.of(WaitReason.of(WaitReason.Rule.SCHEDULING_OFF));
    }
}
