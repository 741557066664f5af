package org.millrace.scheduler.policy;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.policy.Scheds;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.scheduler.WaitReason;

/** Whether a sched serves the partition, its {@code scheduling}, and each queue's {@code started}. */
final class SwitchGate implements Gate {
    private final Optional<WaitReason> unserved;
    private final boolean scheduling;
    private final Set<String> startedQueues;

    SwitchGate(Config config, String partition) {
        Optional<ConfigObject> sched = Scheds.serving(config, partition);
        unserved = sched.isPresent()
                ? Optional.empty()
                : Optional.of(WaitReason.ofLimit(WaitReason.Rule.NO_SCHEDULER, "", partition, ""));
        scheduling = sched.filter(found -> found.flag("scheduling")).isPresent();
        startedQueues = config.all(ObjectKind.QUEUE).stream()
                .filter(queue -> queue.flag("started"))
                .map(ConfigObject::name)
                .collect(Collectors.toSet());
    }

    boolean isScheduling() {
        return scheduling;
    }

    boolean isStarted(String queue) {
        return startedQueues.contains(queue);
    }

    @Override
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        if (unserved.isPresent()) {
            return unserved;
        }
        if (!isStarted(applicant.holder().queue())) {
            return Optional.of(WaitReason.of(WaitReason.Rule.QUEUE_NOT_STARTED));
        }
        return scheduling ? Optional.empty() : Optional.of(WaitReason.of(WaitReason.Rule.SCHEDULING_OFF));
    }
}
