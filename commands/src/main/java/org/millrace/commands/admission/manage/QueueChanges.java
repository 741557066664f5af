package org.millrace.commands.admission.manage;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.partition.QueuePartitions;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeDef.QueueScope;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans the creation, change or deletion of a queue. */
final class QueueChanges {
    /** As in PBS, whose listings have room for no more. */
    private static final int NAME_LENGTH = 15;

    private final Config config;
    private final QueuedCounts counts;

    QueueChanges(Config config, QueuedCounts counts) {
        this.config = config;
        this.counts = counts;
    }

    Change plan(Manage command, Role role) {
        config.queue(command.name())
                .filter(ReservedQueues::isReserved)
                .ifPresent(queue -> ReservedQueues.requireLeftToReservation(queue, command.verb(), command.settings()));
        return switch (command.verb()) {
            case CREATE -> edit(create(command.name()), command.settings(), role);
            case SET -> edit(config.requireQueue(command.name()), command.settings(), role);
            case DELETE -> delete(config.requireQueue(command.name()));
        };
    }

    private ConfigObject create(String name) {
        if (config.queue(name).isPresent()) {
            throw PbsError.QUEUE_EXISTS.exception();
        }
        if (name.length() > NAME_LENGTH) {
            throw PbsError.QUEUE_NAME_TOO_LONG.exception().advising("use at most " + NAME_LENGTH + " characters");
        }
        return NewObjects.start(ObjectKind.QUEUE, name, config);
    }

    private Change edit(ConfigObject before, List<Setting> settings, Role role) {
        ConfigObject queue = before.with(
                new AttributeEditor(ObjectKind.QUEUE, role, config.resources()).edit(before.attributes(), settings));
        QueuePartitions.requireFitsType(before, queue);
        queue.attributes().keySet().forEach(name -> requireFitsType(name, queue));
        queue.list("route_destinations").forEach(this::requireLocal);
        requireCompleteIfEnabled(queue, before);
        ResourceSettings.requireUsable(config.server(), queue, config.resources());
        boolean retyped = !queue.text("queue_type").equals(before.text("queue_type"));
        return Change.to(queue)
                .unless(retyped ? jobsIn(queue, "Cannot change the type of a queue that has jobs") : Optional.empty());
    }

    private Change delete(ConfigObject queue) {
        Change change = Change.removing(queue).unless(jobsIn(queue, PbsError.OBJECT_BUSY.text()));
        SortedMap<String, String> server = new TreeMap<>(config.server().attributes());
        server.remove("default_queue", queue.name());
        return change.alsoTo(config.server().with(server));
    }

    private Optional<PbsException> jobsIn(ConfigObject queue, String message) {
        return Optional.of(counts.inQueue(queue.name()).jobs())
                .filter(jobs -> jobs > 0)
                .map(jobs -> PbsError.OBJECT_BUSY
                        .saying(message)
                        .advising("unfinished jobs in " + queue.title() + ": " + jobs));
    }

    private static void requireFitsType(String name, ConfigObject queue) {
        QueueScope scope = AttributeTable.QUEUE.require(name).queues();
        if (scope == QueueScope.EXECUTION && queue.isRoutingQueue()) {
            throw PbsError.WRONG_QUEUE_TYPE.about(name).advising(name + " is only for execution queues");
        }
        if (scope == QueueScope.ROUTE && queue.isExecutionQueue()) {
            throw PbsError.WRONG_QUEUE_TYPE.about(name).advising(name + " is only for routing queues");
        }
    }

    /** The destination itself may be created later, as happens when the output of {@code print server} is loaded. */
    private void requireLocal(String destination) {
        int at = destination.indexOf('@');
        if (at >= 0 && !config.isThisServer(destination.substring(at + 1))) {
            throw PbsError.NOT_SUPPORTED
                    .exception()
                    .advising("route_destinations names " + destination
                            + ", but jobs are routed only within this cluster");
        }
    }

    /** Destinations are needed only at the moment of enabling, so that they can be replaced one by one. */
    private static void requireCompleteIfEnabled(ConfigObject queue, ConfigObject before) {
        if (!queue.flag("enabled")) {
            return;
        }
        if (queue.text("queue_type").isEmpty()) {
            throw PbsError.QUEUE_INCOMPLETE.exception().advising("an enabled queue needs a queue_type");
        }
        boolean wasRouting = before.isRoutingQueue() && before.flag("enabled");
        if (queue.isRoutingQueue()
                && !wasRouting
                && queue.list("route_destinations").isEmpty()) {
            throw PbsError.QUEUE_INCOMPLETE.exception().advising("set route_destinations first");
        }
    }
}
