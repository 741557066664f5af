package org.millrace.commands.node;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.millrace.model.provision.Provisioners;
import org.millrace.model.provision.VnodeValues;
import org.millrace.owner.Step;
import org.millrace.schemas.node.NodeRow;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionEvent;
import org.millrace.schemas.run.HostReport;

/** The wait for a vnode's agent to come back as a new incarnation. */
final class Reboots {
    /** A deadline that is met later than this fell while no server was running. */
    private static final Duration LATEST_TICK = Duration.ofSeconds(5);

    private static final Duration TIME_TO_RECONNECT = Duration.ofSeconds(30);
    private static final int MOST_REPRIEVES = 3;

    private Reboots() {}

    /** For a call that begins now. */
    static Instant deadline(Provisioners.Share share, Step step) {
        long expected = step.config().resources().provisioned().entrySet().stream()
                .filter(resource -> share.values().containsKey(resource.getKey()))
                .mapToLong(resource -> resource.getValue().seconds())
                .sum();
        return step.now().plusSeconds(share.hook().number("alarm").orElseThrow() + 2 * expected);
    }

    /** Ends the vnode's wait, if it has one and its agent has restarted since the call began. */
    static void check(NodeState state, String name, Step step) {
        Provision provision = state.provisions().of(name).orElse(null);
        if (provision == null || provision.stage() != Provision.Stage.REBOOTING) {
            return;
        }
        NodeRow.NodeEntry entry = state.find(name).orElseThrow();
        HostReport report = entry.sources().report();
        if (report == null
                || !entry.node().up()
                || report.incarnation().equals(provision.latestCall().incarnation())) {
            return;
        }
        ProvisionStep vnode = new ProvisionStep(state, name, step);
        if (vnode.verify(new VnodeValues(report.resources()).current(), "the restarted agent")) {
            vnode.completeCall();
        }
    }

    /** A vnode that a hook is at work on is expected to be silent, so its job is not given up for that. */
    static boolean excuseSilence(NodeState state, String name) {
        return state.provisions().of(name).filter(Provision::isInCall).isPresent();
    }

    static Optional<Instant> nextDeadline(NodeState state) {
        return state.provisions()
                .firstReboot()
                .map(provision -> provision.latestCall().deadline());
    }

    static void meetDeadline(NodeState state, Step step) {
        Provision provision = state.provisions().firstReboot().orElseThrow();
        Provision.Call call = provision.latestCall();
        if (call.deadline().plus(LATEST_TICK).isBefore(step.now()) && call.reprieves() < MOST_REPRIEVES) {
            step.emit(new ProvisionEvent.RebootReprieved(
                    provision.vnode(), provision.job(), step.now().plus(TIME_TO_RECONNECT)));
        } else {
            new ProvisionStep(state, provision.vnode(), step)
                    .fail("its agent did not restart in time after hook " + call.hook());
        }
    }
}
