package org.millrace.server.kafka;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.assignment.ApplicationState;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment.AssignedTask;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsState;
import org.apache.kafka.streams.processor.assignment.TaskAssignor;
import org.apache.kafka.streams.processor.assignment.TaskAssignor.TaskAssignment;
import org.apache.kafka.streams.processor.assignment.TaskInfo;

/**
 * Says where a scheduler's one task runs: in {@code pbs_sched} if there is one, else where it ran before, else on its
 * standby. The next in line keeps the standby.
 */
public final class SchedulerAssignor implements TaskAssignor {
    /** What {@code pbs_sched} gives as its port, since it listens on none. */
    public static final int DEDICATED_PORT = 0;

    @Override
    public TaskAssignment assign(ApplicationState application) {
        TaskInfo task = application.allTasks().values().iterator().next();
        List<KafkaStreamsState> line = application.kafkaStreamsStates(false).values().stream()
                .sorted(preferenceFor(task).reversed())
                .toList();
        List<KafkaStreamsAssignment> assignments = new ArrayList<>();
        for (KafkaStreamsState member : line) {
            Set<AssignedTask> tasks = switch (assignments.size()) {
                case 0 -> Set.of(new AssignedTask(task.id(), AssignedTask.Type.ACTIVE));
                case 1 -> Set.of(new AssignedTask(task.id(), AssignedTask.Type.STANDBY));
                default -> Set.of();
            };
            assignments.add(KafkaStreamsAssignment.of(member.processId(), tasks));
        }
        return new TaskAssignment(assignments);
    }

    /** The last criterion spreads the schedulers of different partitions over the servers. */
    private static Comparator<KafkaStreamsState> preferenceFor(TaskInfo task) {
        TaskId id = task.id();
        return Comparator.comparing(SchedulerAssignor::isDedicated)
                .thenComparing(member -> member.previousActiveTasks().contains(id))
                .thenComparing(member -> member.previousStandbyTasks().contains(id))
                .thenComparing(member -> UUID.nameUUIDFromBytes(
                        (task.stateStoreNames() + " " + member.hostInfo()).getBytes(StandardCharsets.UTF_8)));
    }

    private static boolean isDedicated(KafkaStreamsState member) {
        return member.hostInfo().filter(host -> host.port() == DEDICATED_PORT).isPresent();
    }
}
