package org.millrace.commands.admission.manage;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.partition.CycleRequests;
import org.millrace.commands.admission.partition.PartitionState;
import org.millrace.commands.admission.partition.Publication;
import org.millrace.commands.admission.partition.QueuePartitions;
import org.millrace.commands.admission.policy.OrderChecks;
import org.millrace.commands.admission.policy.References;
import org.millrace.commands.admission.policy.SettingChecks;
import org.millrace.commands.pool.PoolState;
import org.millrace.commands.pool.Pools;
import org.millrace.commands.slot.SlotState;
import org.millrace.commands.slot.Slots;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.PartitionNames;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand.Manage;
import org.millrace.schemas.admission.AdmissionEvent.ChangePostponed;
import org.millrace.schemas.admission.AdmissionEvent.PostponedChangeSettled;
import org.millrace.schemas.admission.AdmissionRow.PostponedChange;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.partition.PartitionRow;

/** Makes the changes that {@code qmgr} asks for, each whole or not at all. */
public final class Management {
    /** Longer than a job shard takes to say that a job has gone. */
    private static final Duration SECOND_LOOK = Duration.ofMillis(1500);

    private static final int MOST_AT_ONCE = 1000;

    private final QueuedCounts counts;
    private final PostponedChanges postponed;
    private final PoolState pools;
    private final SlotState slots;
    private final PartitionState partitions;

    public Management(
            QueuedCounts counts,
            PostponedChanges postponed,
            PoolState pools,
            SlotState slots,
            PartitionState partitions) {
        this.slots = slots;
        this.counts = counts;
        this.postponed = postponed;
        this.pools = pools;
        this.partitions = partitions;
    }

    public void manage(Manage command, Step step) {
        Change change = plan(command, step.caller(), step.config());
        if (change.objection().isPresent()) {
            step.emit(new ChangePostponed(new PostponedChange(step.now().plus(SECOND_LOOK), step.defer(), command)));
        } else {
            makeOrAwait(change, List.of(command), step);
        }
    }

    public void manageAll(List<Manage> commands, Step step) {
        step.require(Role.MANAGER);
        if (commands.size() > MOST_AT_ONCE) {
            throw PbsError.TOO_LARGE.exception().advising("one request makes at most " + MOST_AT_ONCE + " changes");
        }
        Config config = step.config();
        Change whole = Change.NONE;
        for (Manage command : commands) {
            Change change = planAmongOthers(command, step.caller(), config);
            config = change.madeTo(config);
            whole = whole.then(change);
        }
        makeOrAwait(whole, commands, step);
    }

    private void makeOrAwait(Change change, List<Manage> request, Step step) {
        List<String> missing = Publication.missing(change.changed(), step.config());
        if (missing.isEmpty()) {
            make(change, step);
            CycleRequests.send(request, step);
        } else {
            Publication.await(partitions, new PartitionRow.WaitingRequest(step.defer(), missing, request, null), step);
        }
    }

    private Change planAmongOthers(Manage command, Identity caller, Config config) {
        try {
            Change change = plan(command, caller, config);
            if (change.objection().isPresent()) {
                throw change.objection().get();
            }
            return change;
        } catch (PbsException refusal) {
            String object = command.kind().attributes().noun() + " " + Allowed.quoted(command.name());
            throw refusal.advising(
                    refusal.advice().isEmpty() ? "on " + object : "on " + object + ", " + refusal.advice());
        }
    }

    public void settleFirstPostponed(Step step) {
        PostponedChange first = postponed.first().orElseThrow();
        step.emit(new PostponedChangeSettled());
        settle(first, step).ifPresent(answer -> step.answer(first.origin(), answer));
    }

    /** No answer if the request now waits for a new partition. */
    private Optional<Answer> settle(PostponedChange waiting, Step step) {
        try {
            Change change = plan(waiting.command(), waiting.origin().caller(), step.config());
            if (change.objection().isPresent()) {
                return change.objection().map(Answer::refusing);
            }
            if (!Publication.missing(change.changed(), step.config()).isEmpty()) {
                step.handOver(waiting.origin(), Address.ADMISSION, waiting.command());
                return Optional.empty();
            }
            make(change, step);
            return Optional.of(Answer.DONE);
        } catch (PbsException refusal) {
            return Optional.of(Answer.refusing(refusal));
        }
    }

    private Change plan(Manage command, Identity caller, Config config) {
        Change change = planByKind(command, caller, config);
        for (ConfigObject object : change.changed()) {
            References.requireKnown(object, config);
            OrderChecks.requireUsable(object, caller, config);
            Partitions.namedBy(object).forEach(PartitionNames::require);
            QueuePartitions.requireFitsNodes(partitions, object, config);
            if (Set.of(ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.POLICY).contains(object.kind())) {
                SettingChecks.requireUsable(object, config);
            }
        }
        return change;
    }

    private Change planByKind(Manage command, Identity caller, Config config) {
        if (command.kind() == ObjectKind.HOOK) {
            return HookChanges.plan(command, caller, config);
        }
        Role role = config.roleOf(caller);
        if (!role.includes(command.verb() == Verb.SET ? Role.OPERATOR : Role.MANAGER)) {
            throw PbsError.UNAUTHORIZED.exception();
        }
        if (command.kind() == ObjectKind.SERVER && !config.isServerAccount(caller)) {
            ServerChanges.requireNoneForServerAccounts(command.settings());
        }
        return switch (command.kind()) {
            case SERVER -> ServerChanges.plan(command, role, config);
            case QUEUE -> new QueueChanges(config, counts).plan(command, role);
            case RESOURCE -> new ResourceChanges(config, counts).plan(command, role);
            case SCHED -> new SchedChanges(config).plan(command, role);
            case POLICY, TIME_WINDOW -> PolicyChanges.plan(command, role, config);
            case HOOK, NODE, JOB, RESERVATION ->
                throw PbsError.INVALID_REQUEST
                        .exception()
                        .advising("a " + command.kind().attributes().noun() + " is changed through its own shard");
        };
    }

    private void make(Change change, Step step) {
        Config before = step.config();
        List<ConfigObject> changed = change.changed().stream()
                .filter(object -> !before.find(object.kind(), object.name()).equals(Optional.of(object)))
                .toList();
        if (!changed.isEmpty() || !change.removed().isEmpty()) {
            step.configure(changed, change.removed());
            Pools.onConfigured(pools, before, step);
            Slots.grantWhatIsFree(slots, step);
        }
    }
}
