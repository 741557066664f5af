package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.partition.Partitions;
import org.millrace.model.policy.Scheds;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** The cluster that is imported into, as it is before. */
record ClusterNow(Config config, Map<String, Status> nodes) {
    private static final List<ObjectKind> CONFIGURED = List.of(
            ObjectKind.SERVER,
            ObjectKind.RESOURCE,
            ObjectKind.QUEUE,
            ObjectKind.SCHED,
            ObjectKind.POLICY,
            ObjectKind.TIME_WINDOW,
            ObjectKind.HOOK);
    private static final Set<String> READ_ONLY_BUT_STORED = Set.of("server_accounts", Partitions.PUBLISHED);

    /** Only the server's own accounts may, since it includes the hooks. */
    static ClusterNow read(Ifl pbs) {
        List<ConfigObject> objects = new ArrayList<>();
        for (ObjectKind kind : CONFIGURED) {
            Query query = kind == ObjectKind.HOOK
                    ? Query.all(kind).showing(kind.attributes().names())
                    : Query.all(kind);
            pbs.query(query)
                    .orThrow()
                    .forEach(status ->
                            objects.add(new ConfigObject(kind, status.name(), objects.size(), stored(kind, status))));
        }
        return new ClusterNow(
                new Config(objects),
                pbs.status(ObjectKind.NODE).stream().collect(Collectors.toMap(Status::name, node -> node)));
    }

    private static SortedMap<String, String> stored(ObjectKind kind, Status status) {
        SortedMap<String, String> attributes = new TreeMap<>();
        status.attributes().stream()
                .filter(attribute -> READ_ONLY_BUT_STORED.contains(attribute.name())
                        || !kind.attributes().require(attribute.name()).isReadOnly())
                .forEach(attribute -> attributes.put(attribute.name(), attribute.value()));
        return attributes;
    }

    boolean has(ObjectKind kind, String name) {
        return kind == ObjectKind.NODE
                ? nodes.containsKey(name)
                : find(kind, name).isPresent();
    }

    Optional<String> value(ObjectKind kind, String name, String attribute) {
        return kind == ObjectKind.NODE
                ? Optional.ofNullable(nodes.get(name)).flatMap(node -> node.get(attribute))
                : find(kind, name).map(object -> object.attributes().get(attribute));
    }

    private Optional<ConfigObject> find(ObjectKind kind, String name) {
        return switch (kind) {
            case SERVER -> Optional.of(config.server());
            case SCHED -> Scheds.find(config, name);
            default -> config.find(kind, name);
        };
    }
}
