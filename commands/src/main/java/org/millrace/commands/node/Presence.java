package org.millrace.commands.node;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.millrace.model.config.Config;
import org.millrace.owner.Step;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand.AgentHeard;
import org.millrace.schemas.node.NodeCommand.AgentSilent;
import org.millrace.schemas.node.NodeEvent.NodeCreated;
import org.millrace.schemas.node.NodeEvent.NodeFailureDeclared;
import org.millrace.schemas.node.NodeEvent.NodeReported;
import org.millrace.schemas.node.NodeEvent.NodeSilenceRestarted;
import org.millrace.schemas.node.NodeEvent.NodeWentDown;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Follows agents as they come and go. The gateway may say either many times; only a change is recorded. */
final class Presence {
    /** A deadline that is met later than this fell while no server was running. */
    private static final Duration LATEST_TICK = Duration.ofSeconds(15);

    private Presence() {}

    static void heard(NodeState state, AgentHeard command, Step step) {
        HostReport report = command.report();
        Optional<NodeEntry> existing = state.find(command.name());
        if (existing.isEmpty() && command.join()) {
            NewNodes.start(state, command.name(), report.host(), step)
                    .reporting(report)
                    .publish(state, NodeCreated::new, step);
        }
        existing.filter(entry -> entry.node().host().equals(report.host()))
                .ifPresent(entry -> NodeDraft.of(entry).reporting(report).publish(state, NodeReported::new, step));
        Reboots.check(state, command.name(), step);
    }

    static void silent(NodeState state, AgentSilent command, Step step) {
        if (state.find(command.name()).filter(entry -> entry.node().up()).isPresent()) {
            step.emit(new NodeWentDown(command.name()));
            Node down = state.find(command.name()).orElseThrow().node();
            Ledgers.update(state, down, step);
        }
    }

    /** As in PBS, a {@code node_fail_requeue} of 0 means never, and a negative one a second. */
    static Optional<Instant> nextFailure(NodeState state, Config config) {
        return config.server()
                .number("node_fail_requeue")
                .filter(seconds -> seconds != 0)
                .flatMap(seconds ->
                        state.longestSilence().map(silence -> silence.since().plusSeconds(Math.max(1, seconds))));
    }

    static void meetDeadline(NodeState state, Step step) {
        if (nextFailure(state, step.config()).orElseThrow().plus(LATEST_TICK).isBefore(step.now())) {
            step.emit(new NodeSilenceRestarted(
                    state.longestSilence().orElseThrow().name()));
        } else {
            declareFirstFailure(state, step);
        }
    }

    /** A shorter {@code node_fail_requeue} may put deadlines in the past, with no outage behind it. */
    static void followSetting(NodeState state, Config before, Step step) {
        if (before.server()
                .text("node_fail_requeue")
                .equals(step.config().server().text("node_fail_requeue"))) {
            return;
        }
        while (nextFailure(state, step.config())
                .filter(due -> due.isBefore(step.now()))
                .isPresent()) {
            declareFirstFailure(state, step);
        }
    }

    private static void declareFirstFailure(NodeState state, Step step) {
        String name = state.longestSilence().orElseThrow().name();
        if (Reboots.excuseSilence(state, name)) {
            step.emit(new NodeSilenceRestarted(name));
            return;
        }
        step.emit(new NodeFailureDeclared(name));
        step.send(Ledgers.of(state.find(name).orElseThrow().node()), new SchedulerCommand.FailNode(name));
    }
}
