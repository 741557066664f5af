package org.millrace.scheduler.rules;

import java.util.Optional;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.scheduler.partition.NodeReleases;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.partition.LedgerCommand;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** What node shards tell the ledger. */
public final class VnodeChanges {
    private VnodeChanges() {}

    public static void update(SchedulerState state, SchedulerCommand.UpdateNode update, Step step) {
        if (!state.ledger().node(update.node().name()).equals(Optional.of(update.node()))) {
            step.emit(new SchedulerEvent.VnodeUpdated(update.node()));
            ReservationRules.reconfirm(state, step);
            reconsider(state, step);
        }
    }

    public static void giveUp(SchedulerState state, SchedulerCommand.GiveUpNode giveUp, Step step) {
        String name = giveUp.name();
        if (state.ledger().isLocked(name)) {
            throw PbsError.DELETION_WHILE_PROVISIONING.exception();
        }
        if (!state.ledger().loadOf(name).isIdle()) {
            throw PbsError.OBJECT_BUSY
                    .exception()
                    .advising("vnode " + name + " has jobs; pbsnodes -o " + name + " keeps new ones off it");
        }
        state.promises().holderOf(name).ifPresent(id -> {
            throw PbsError.OBJECT_BUSY
                    .exception()
                    .advising("vnode " + name + " is reserved for " + id + "; pbsnodes -o " + name
                            + " moves the reservation");
        });
        if (state.ledger().node(name).isPresent()) {
            step.emit(new SchedulerEvent.VnodeRemoved(name));
            // A queue that loses its last vnode may use the untied ones.
            reconsider(state, step);
        }
        step.handOver(Address.node(name), new NodeCommand.NodeGivenUp(name));
    }

    public static void release(SchedulerState state, LedgerCommand.ReleaseNode release, Step step) {
        if (NodeReleases.release(state, release, step)) {
            reconsider(state, step);
        }
    }

    /** Each job's shard decides what becomes of its run, and frees the allocation. */
    public static void fail(SchedulerState state, SchedulerCommand.FailNode fail, Step step) {
        state.ledger().loadOf(fail.name()).allocations().stream()
                .flatMap(id -> state.ledger().holding(id).stream())
                .filter(holding -> !holding.isTentative())
                .forEach(holding -> step.send(
                        Address.job(holding.job().number()),
                        new JobCommand.NodeFailed(
                                holding.job().number(), step.shard().partition(), holding.id(), fail.name())));
    }

    private static void reconsider(SchedulerState state, Step step) {
        SchedulingPass.run(state, step);
        Reviews.hasten(state, step);
    }
}
