package org.millrace.server.events;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.scheduler.SchedulerEvent;

/**
 * The jobs, nodes and users that an event names. They are found by its components' types and names, so a new kind of
 * event needs nothing here.
 */
public record Subjects(Set<JobId> jobs, Set<String> nodes, Set<String> users) {
    private static final Set<String> NAMING_NODES = Set.of("node", "nodes", "vnode", "vnodes", "otherHost");
    private static final Set<String> NAMING_USERS = Set.of("user", "owner");
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    public static Subjects of(EventRecord record) {
        Subjects found = new Subjects(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        String by = record.by();
        if (by != null) {
            found.users.add(by.substring(0, Math.max(0, by.lastIndexOf('@'))));
        }
        if (record.event() instanceof NodeEvent own) {
            found.nodes.add(own.name());
        } else if (record.event() instanceof SchedulerEvent.VnodeRemoved removed) {
            found.nodes.add(removed.name());
        }
        found.search("event", record.event());
        return found;
    }

    private void search(String name, @Nullable Object value) {
        if (value instanceof JobId job) {
            jobs.add(job);
        } else if (value instanceof Node node) {
            nodes.add(node.name());
        } else if (value instanceof String text) {
            if (NAMING_NODES.contains(name)) {
                nodes.add(text);
            } else if (NAMING_USERS.contains(name)) {
                users.add(text);
            }
        } else if (value instanceof List<?> items) {
            items.forEach(item -> search(name, item));
        } else if (value instanceof Record) {
            for (RecordComponent component : COMPONENTS.get(value.getClass())) {
                search(component.getName(), read(component, value));
            }
        }
    }

    private static @Nullable Object read(RecordComponent component, Object record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot read " + component, failure);
        }
    }
}
