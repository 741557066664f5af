package org.millrace.commands.admission.manage;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.pool.PoolState;
import org.millrace.commands.pool.Pools;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand.Manage;
import org.millrace.schemas.admission.AdmissionEvent.ChangePostponed;
import org.millrace.schemas.admission.AdmissionEvent.PostponedChangeSettled;
import org.millrace.schemas.admission.AdmissionRow.PostponedChange;
import org.millrace.schemas.envelope.Answer;

/** Makes the changes that {@code qmgr} asks for, each whole or not at all. */
public final class Management {
    /** Longer than a job shard takes to say that a job has gone. */
    private static final Duration SECOND_LOOK = Duration.ofMillis(1500);

    private final QueuedCounts counts;
    private final PostponedChanges postponed;
    private final PoolState pools;

    public Management(QueuedCounts counts, PostponedChanges postponed, PoolState pools) {
        this.counts = counts;
        this.postponed = postponed;
        this.pools = pools;
    }

    public void manage(Manage command, Step step) {
        Change change = plan(command, step.caller(), step.config());
        if (change.objection().isPresent()) {
            step.emit(new ChangePostponed(new PostponedChange(step.now().plus(SECOND_LOOK), step.defer(), command)));
        } else {
            make(change, step);
        }
    }

    public void settleFirstPostponed(Step step) {
        PostponedChange first = postponed.first().orElseThrow();
        step.emit(new PostponedChangeSettled());
        step.answer(first.origin(), settle(first, step));
    }

    private Answer settle(PostponedChange waiting, Step step) {
        try {
            Change change = plan(waiting.command(), waiting.origin().caller(), step.config());
            if (change.objection().isPresent()) {
                return Answer.refusing(change.objection().get());
            }
            make(change, step);
            return Answer.DONE;
        } catch (PbsException refusal) {
            return Answer.refusing(refusal);
        }
    }

    private Change plan(Manage command, Identity caller, Config config) {
        if (command.kind() == ObjectKind.HOOK) {
            return HookChanges.plan(command, caller, config);
        }
        Role role = config.roleOf(caller);
        if (!role.includes(command.verb() == Verb.SET ? Role.OPERATOR : Role.MANAGER)) {
            throw PbsError.UNAUTHORIZED.exception();
        }
        return switch (command.kind()) {
            case SERVER -> ServerChanges.plan(command, role, config);
            case QUEUE -> new QueueChanges(config, counts).plan(command, role);
            case RESOURCE -> new ResourceChanges(config, counts).plan(command, role);
            case SCHED, POLICY, TIME_WINDOW -> throw PbsError.NOT_SUPPORTED.exception();
            case HOOK, NODE, JOB ->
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
        }
    }
}
