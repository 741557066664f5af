package org.millrace.commands.admission.reservation;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.pool.PoolState;
import org.millrace.commands.pool.Pools;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservedQueueCommand.CloseQueue;
import org.millrace.schemas.reservation.ReservedQueueCommand.ShapeQueue;

/** Admission's upkeep of the queues of reservations. */
public final class ReservationQueues {
    private static final Map<String, String> SHUT = Map.of("enabled", "False", "started", "False");

    private final QueuedCounts counts;
    private final PoolState pools;

    public ReservationQueues(QueuedCounts counts, PoolState pools) {
        this.counts = counts;
        this.pools = pools;
    }

    void create(ReservationId id, Step step) {
        SortedMap<String, String> attributes = new TreeMap<>(SHUT);
        attributes.put("queue_type", "Execution");
        attributes.put(ReservedQueues.RESERVATION, id.at(step.config().serverName()));
        long serial = step.config().all(ObjectKind.QUEUE).stream()
                        .mapToLong(ConfigObject::serial)
                        .max()
                        .orElse(-1)
                + 1;
        configure(List.of(new ConfigObject(ObjectKind.QUEUE, id.queue(), serial, attributes)), List.of(), step);
    }

    public void shape(ShapeQueue command, Step step) {
        queueOf(command.id(), step).ifPresent(queue -> set(queue, command.attributes(), step));
    }

    public void close(CloseQueue command, Step step) {
        ReservationId id = command.id();
        Optional<ConfigObject> queue = queueOf(id, step);
        if (queue.isPresent() && counts.inQueue(id.queue()).jobs() > 0) {
            set(queue.get(), SHUT, step);
            step.layout()
                    .oneAddressPerJobShard()
                    .forEach(shard -> step.send(shard, new ReservationCommand.ClearQueue(id.queue(), -1)));
            return;
        }
        queue.ifPresent(empty -> remove(empty, step));
        step.handOver(Address.job(id.number()), new ReservationCommand.ForgetReservation(id));
    }

    private void remove(ConfigObject queue, Step step) {
        ConfigObject server = step.config().server();
        SortedMap<String, String> attributes = new TreeMap<>(server.attributes());
        boolean wasDefault = attributes.remove("default_queue", queue.name());
        configure(wasDefault ? List.of(server.with(attributes)) : List.of(), List.of(queue), step);
    }

    private static Optional<ConfigObject> queueOf(ReservationId id, Step step) {
        return step.config().queue(id.queue()).filter(ReservedQueues::isReserved);
    }

    private void set(ConfigObject queue, Map<String, String> values, Step step) {
        SortedMap<String, String> attributes = new TreeMap<>(queue.attributes());
        attributes.putAll(values);
        attributes.values().removeIf(String::isEmpty);
        if (!attributes.equals(queue.attributes())) {
            configure(List.of(queue.with(attributes)), List.of(), step);
        }
    }

    private void configure(List<ConfigObject> changed, List<ConfigObject> removed, Step step) {
        Config before = step.config();
        step.configure(changed, removed);
        Pools.onConfigured(pools, before, step);
    }
}
