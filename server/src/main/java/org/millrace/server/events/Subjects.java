package org.millrace.server.events;

import java.util.LinkedHashSet;
import java.util.Set;
import org.millrace.model.job.JobId;
import org.millrace.schemas.codec.Leaves;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.partition.HandoverEvent;
import org.millrace.schemas.scheduler.SchedulerEvent;

/**
 * The jobs, nodes and users that an event names. They are found by its components' types and names, so a new kind of
 * event needs nothing here.
 */
public record Subjects(Set<JobId> jobs, Set<String> nodes, Set<String> users) {
    private static final Set<Class<?>> WHOLE = Set.of(JobId.class, Node.class);
    private static final Set<String> NAMING_NODES = Set.of("node", "nodes", "vnode", "vnodes", "otherHost");
    private static final Set<String> NAMING_USERS = Set.of("user", "owner");

    public static Subjects of(EventRecord record) {
        Subjects found = new Subjects(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        String by = record.by();
        if (by != null) {
            found.users.add(by.substring(0, Math.max(0, by.lastIndexOf('@'))));
        }
        if (record.event() instanceof NodeEvent own) {
            found.nodes.add(own.name());
        } else if (record.event() instanceof HandoverEvent handover) {
            found.nodes.add(handover.name());
        } else if (record.event() instanceof SchedulerEvent.VnodeRemoved removed) {
            found.nodes.add(removed.name());
        }
        Leaves.visit(record.event(), WHOLE, found::note);
        return found;
    }

    private void note(String name, Object value) {
        if (value instanceof JobId job) {
            jobs.add(job);
        } else if (value instanceof Node node) {
            nodes.add(node.name());
        } else if (value instanceof String node && NAMING_NODES.contains(name)) {
            nodes.add(node);
        } else if (value instanceof String user && NAMING_USERS.contains(name)) {
            users.add(user);
        }
    }
}
