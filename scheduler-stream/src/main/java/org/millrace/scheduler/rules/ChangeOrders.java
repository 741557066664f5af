package org.millrace.scheduler.rules;

import java.time.Duration;
import java.util.Optional;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.provision.ChangeCommand;
import org.millrace.schemas.provision.ChangeEvent;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.schemas.provision.ProvisionResult;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** The ledger's part in provisioning: it orders an accepted start's changes, and tells the job's shard how they went. */
public final class ChangeOrders {
    private ChangeOrders() {}

    public static Rules.Builder<SchedulerState> addTo(Rules.Builder<SchedulerState> rules) {
        return rules.on(ChangeCommand.BeginChanges.class, ChangeOrders::begin)
                .on(ChangeCommand.SettleChange.class, ChangeOrders::settle)
                .apply(
                        ChangeEvent.ChangesOrdered.class,
                        (state, event, at) -> state.ledger()
                                .locks()
                                .lock(holding(state, event.allocation()).allocation(), true))
                .apply(
                        ChangeEvent.ChangeSettled.class,
                        (state, event, at) -> state.ledger().locks().unlock(event.vnode()))
                .apply(ChangeEvent.ChangesFinished.class, (state, event, at) -> {
                    Holding holding = holding(state, event.allocation());
                    state.shrink(
                            holding.allocation()
                                    .provisioned(
                                            event.seconds(),
                                            holding.allocation().spool()),
                            holding.amounts());
                });
    }

    /** For an allocation that is given back, or one of whose vnodes has not come through. */
    static void abandon(SchedulerState state, long allocation, Step step) {
        for (String vnode : state.ledger().locks().orderedFor(allocation)) {
            step.send(Address.node(vnode), new ProvisionCommand.AbandonProvision(vnode, ticket(allocation, step)));
        }
    }

    private static void begin(SchedulerState state, ChangeCommand.BeginChanges command, Step step) {
        Holding holding = holding(state, command.allocation());
        step.emit(new ChangeEvent.ChangesOrdered(holding.job(), holding.id()));
        holding.allocation()
                .targets()
                .forEach((vnode, target) -> step.send(
                        Address.node(vnode),
                        new ProvisionCommand.ProvisionVnode(vnode, ticket(holding.id(), step), command.job(), target)));
    }

    private static void settle(SchedulerState state, ChangeCommand.SettleChange change, Step step) {
        Node node = change.node();
        if (!state.ledger().node(node.name()).equals(Optional.of(node))) {
            step.emit(new SchedulerEvent.VnodeUpdated(node));
        }
        step.emit(new ChangeEvent.ChangeSettled(node.name()));
        state.ledger().holding(change.allocation()).ifPresent(holding -> report(state, holding, change, step));
        ReservationRules.reconfirm(state, step);
        Vacating.refill(state, step);
    }

    /** A job's shard ends the run at the first failure, and so ignores whatever follows. */
    private static void report(SchedulerState state, Holding holding, ChangeCommand.SettleChange change, Step step) {
        long job = holding.job().number();
        ChangeTicket ticket = ticket(holding.id(), step);
        if (change.result() != ProvisionResult.READY) {
            abandon(state, holding.id(), step);
            step.send(
                    Address.job(job),
                    new JobCommand.ProvisioningFailed(
                            job, ticket, change.node().name(), change.result(), change.cause()));
        } else if (!state.ledger().locks().anyFor(holding.id())) {
            long seconds = Duration.between(state.ledger().entryOf(holding).since(), step.now())
                    .toSeconds();
            step.emit(new ChangeEvent.ChangesFinished(holding.job(), holding.id(), Math.max(0, seconds)));
            String spool = state.ledger()
                    .node(holding.allocation().slots().get(0).vnode())
                    .orElseThrow()
                    .spool();
            step.send(Address.job(job), new JobCommand.NodesReady(job, ticket, spool));
        }
    }

    private static Holding holding(SchedulerState state, long allocation) {
        return state.ledger().holding(allocation).orElseThrow();
    }

    private static ChangeTicket ticket(long allocation, Step step) {
        return new ChangeTicket(step.shard().partition(), allocation);
    }
}
