package org.millrace.scheduler.partition;

import java.time.Instant;
import java.util.Optional;
import org.millrace.model.calendar.Span;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.partition.HandoverCommand;
import org.millrace.schemas.partition.LedgerCommand;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** The old ledger's part in a vnode's change of partition. */
public final class NodeReleases {
    private NodeReleases() {}

    /** True if the ledger had the vnode and has given it up. */
    public static boolean release(SchedulerState state, LedgerCommand.ReleaseNode command, Step step) {
        String name = command.name();
        Optional<String> obstacle = obstacle(state, name, step.now());
        boolean removed = obstacle.isEmpty() && state.ledger().node(name).isPresent();
        if (removed) {
            step.emit(new SchedulerEvent.VnodeRemoved(name));
        }
        step.handOver(
                Address.node(name), new HandoverCommand.SettleHandover(name, command.epoch(), obstacle.orElse(null)));
        return removed;
    }

    public static void check(SchedulerState state, LedgerCommand.CheckRelease command, Step step) {
        obstacle(state, command.request().name(), step.now()).ifPresent(why -> {
            throw PbsError.NODE_BUSY.exception().advising(why);
        });
        step.handOver(Address.ADMISSION, new PartitionCommand.AwaitPartition(command.partition(), command.request()));
    }

    /** A start that has only been proposed counts as a job. */
    private static Optional<String> obstacle(SchedulerState state, String name, Instant now) {
        if (!state.ledger().loadOf(name).isIdle()) {
            return Optional.of("vnode " + name + " has jobs; pbsnodes -o " + name + " keeps new ones off it");
        }
        if (state.ledger().isLocked(name)) {
            return Optional.of("vnode " + name + " is being provisioned");
        }
        return state.bookings().overlapping(new Span(now, Instant.MAX)).stream()
                .filter(booking -> booking.allocation().slots().stream()
                        .anyMatch(slot -> slot.vnode().equals(name)))
                .findFirst()
                .map(booking -> "vnode " + name + " is reserved for " + booking.name());
    }
}
