package org.millrace.commands.node;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Setting.Operation;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.model.provision.VnodeValues;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.NodeCommand.ManageNode;
import org.millrace.schemas.node.NodeEvent.NodeChanged;
import org.millrace.schemas.node.NodeEvent.NodeCreated;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.partition.PartitionCommand;

/** What managers and operators do to vnodes, directly or by changing a queue or resource that vnodes refer to. */
final class NodeManagement {
    private static final String STATE = "state";
    private static final String QUEUE = "queue";

    private NodeManagement() {}

    static void manage(NodeState state, ManageNode command, Step step) {
        step.require(command.verb() == Verb.SET ? Role.OPERATOR : Role.MANAGER);
        Optional<NodeEntry> existing = state.find(command.name());
        if (command.verb() == Verb.CREATE) {
            if (existing.isPresent()) {
                throw PbsError.NODE_EXISTS.exception();
            }
            create(state, command, step);
            return;
        }
        NodeEntry entry = existing.orElseThrow(PbsError.UNKNOWN_NODE::exception);
        if (command.verb() == Verb.DELETE) {
            ProvisionGuards.requireDeletable(state, command.name());
            NodeDeletion.askLedger(state, command.name(), step);
            return;
        }
        ProvisionGuards.requireChangeable(state, command.name(), command.settings(), step);
        NodeDraft before = NodeDraft.of(entry);
        NodeDraft changed = edit(before, command.settings(), step);
        if (changed.partition().equals(before.partition())) {
            changed.publish(state, NodeChanged::new, step);
        } else {
            Handovers.begin(state, entry.node(), changed.partition(), command, step);
        }
    }

    private static void create(NodeState state, ManageNode command, Step step) {
        NodeDraft node = edit(NewNodes.start(state, command.name(), hostOf(command), step), command.settings(), step);
        if (Partitions.isPublished(step.config(), node.partition())) {
            node.publish(state, NodeCreated::new, step);
        } else {
            step.handOver(Address.ADMISSION, new PartitionCommand.AwaitPartition(node.partition(), command));
        }
    }

    /** Without {@code Mom}, a vnode named like {@code n1[0]} is on {@code n1}. */
    private static String hostOf(ManageNode command) {
        return command.settings().stream()
                .filter(setting -> setting.attribute().equalsIgnoreCase("Mom") && setting.operation() == Operation.SET)
                .map(setting -> AttributeTable.NODE.require("Mom").canonical(setting.value()))
                .findFirst()
                .orElse(command.name().replaceFirst("\\[.*", ""));
    }

    static NodeDraft edit(NodeDraft node, List<Setting> settings, Step step) {
        Config config = step.config();
        SortedMap<String, String> start = new TreeMap<>(node.sources().set());
        start.put(STATE, node.offline() ? "offline" : "free");
        SortedMap<String, String> set = new AttributeEditor(
                        ObjectKind.NODE, config.roleOf(step.caller()), config.resources())
                .edit(
                        withStartingValues(start, node, settings, config),
                        settings.stream().map(NodeManagement::asPlainState).toList());

        node.identity().forEach((name, fixed) -> {
            String asked = set.remove(name);
            if (asked != null && !asked.equals(fixed)) {
                throw PbsError.READ_ONLY
                        .about(" " + name)
                        .advising("it is " + fixed + "; to change that, delete the vnode and create it again");
            }
        });
        if (set.containsKey(QUEUE) && !config.requireQueue(set.get(QUEUE)).isExecutionQueue()) {
            throw PbsError.WRONG_QUEUE_TYPE.about(QUEUE).advising("a vnode can be tied only to an execution queue");
        }
        Handovers.requireAgreement(node.sources().set(), set, config);
        ProvisionGuards.requireValid(node, set, step);
        boolean offline = "offline".equals(set.remove(STATE));
        if (!offline) {
            set.remove("comment", ProvisionStep.FAILURE_COMMENT);
        }
        return node.setTo(set, offline);
    }

    /** {@code ncpus -= 1} starts from what the vnode offers now, even if that came from its agent. */
    private static SortedMap<String, String> withStartingValues(
            SortedMap<String, String> set, NodeDraft node, List<Setting> settings, Config config) {
        Map<String, String> offered = node.attributes(config.resources());
        settings.stream()
                .filter(setting -> setting.operation() == Operation.ADD || setting.operation() == Operation.REMOVE)
                .filter(setting ->
                        AttributeTable.NODE.require(setting.attribute()).holdsResources())
                .map(setting -> NodeDraft.AVAILABLE + AttributeTable.partOf(setting.attribute()))
                .forEach(key -> set.computeIfAbsent(key, offered::get));
        return set;
    }

    /** PBS clients add {@code offline} to a vnode's states, and remove it. */
    private static Setting asPlainState(Setting setting) {
        if (!setting.attribute().equalsIgnoreCase(STATE)
                || !setting.value().strip().equalsIgnoreCase("offline")) {
            return setting;
        }
        return Setting.set(STATE, setting.operation() == Operation.REMOVE ? "free" : "offline");
    }

    /** Admission does not know the vnodes, so it is they that let go of a queue or resource that is gone or changed. */
    static void followConfiguration(NodeState state, Config before, Step step) {
        Config config = step.config();
        boolean sameResources = List.copyOf(before.resources().all())
                .equals(List.copyOf(config.resources().all()));
        boolean sameQueues = before.all(ObjectKind.QUEUE).stream()
                .filter(ConfigObject::isExecutionQueue)
                .allMatch(queue -> isExecutionQueue(queue.name(), config));
        if (sameResources && sameQueues) {
            return;
        }
        for (NodeEntry entry : state.all()) {
            SortedMap<String, String> kept = new TreeMap<>();
            entry.sources()
                    .set()
                    .forEach(
                            (name, value) -> stillValid(name, value, config).ifPresent(valid -> kept.put(name, valid)));
            NodeDraft.of(entry).setTo(kept, entry.node().offline()).publish(state, NodeChanged::new, step);
        }
    }

    private static Optional<String> stillValid(String name, String value, Config config) {
        if (name.startsWith(NodeDraft.AVAILABLE)) {
            return config.resources()
                    .find(AttributeTable.partOf(name))
                    .flatMap(resource -> resource.type().canonical(value));
        }
        if (VnodeValues.resourceOf(name)
                .filter(resource -> !config.resources().provisioned().containsKey(resource))
                .isPresent()) {
            return Optional.empty();
        }
        return name.equals(QUEUE) && !isExecutionQueue(value, config) ? Optional.empty() : Optional.of(value);
    }

    private static boolean isExecutionQueue(String name, Config config) {
        return config.queue(name).filter(ConfigObject::isExecutionQueue).isPresent();
    }
}
