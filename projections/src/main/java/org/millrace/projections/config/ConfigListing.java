package org.millrace.projections.config;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.Version;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.load.Loads;
import org.millrace.projections.load.QueueLoad;
import org.millrace.projections.query.FlatObject;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;

/** Answers queries for the server, queues, resources and hooks from one snapshot. */
public final class ConfigListing {
    private final Viewer viewer;
    private final Config config;
    private final Loads loads;

    public ConfigListing(Viewer viewer, Loads loads) {
        this.viewer = viewer;
        this.config = viewer.config();
        this.loads = loads;
    }

    public Listing server(Query query, Layout layout, LiveFacts live) {
        for (String name : query.names()) {
            if (!name.isEmpty() && !config.isThisServer(name)) {
                throw PbsError.NO_SERVER
                        .saying("cannot connect to server " + name)
                        .advising("this cluster is " + config.serverName());
            }
        }
        SortedMap<String, String> values = withDefaults(config.server()).values();
        addLoad(loads.overall(), values);
        values.put("server_state", config.server().flag("scheduling") ? "Active" : "Idle");
        config.server().text(ReleaseList.ATTRIBUTE).ifPresent(list -> values.put(ReleaseList.SYNONYM, list));
        values.put("pbs_version", Version.PBS);
        values.put("server_instances", live.instances().stream().sorted().collect(Collectors.joining(",")));
        values.put("admission_owner", live.ownerOf(ShardId.ADMISSION));
        values.put("job_shards", Integer.toString(layout.jobShards()));
        // Rounded up, so that it can itself be asked for.
        live.historyStart()
                .ifPresent(start -> values.put(
                        "event_history_start",
                        Long.toString(start.plusMillis(999).getEpochSecond())));
        FlatObject server = new FlatObject(config.serverName(), values);
        return FlatObject.listing(
                query, viewer, () -> Stream.of(server), name -> Optional.of(server), PbsError.NO_SERVER);
    }

    /** Only what has been set is shown, so that printing a queue and loading that again changes nothing. */
    public Listing queues(Query query, Set<String> withNodes) {
        return listing(query, PbsError.UNKNOWN_QUEUE, queue -> {
            SortedMap<String, String> values = new TreeMap<>(queue.attributes());
            addLoad(loads.ofQueue(queue.name()), values);
            if (withNodes.contains(queue.name())) {
                values.put("hasnodes", "True");
            }
            return new FlatObject(queue.name(), values);
        });
    }

    public Listing hooks(Query query) {
        viewer.rules().requireHookAccess(viewer.caller());
        return listing(query, PbsError.HOOK_ERROR, ConfigListing::withDefaults);
    }

    public Listing resources(Query query) {
        Function<String, Optional<FlatObject>> byName =
                name -> config.resources().find(name).filter(viewer::sees).map(ConfigListing::resource);
        return FlatObject.listing(
                query,
                viewer,
                () -> config.all(ObjectKind.RESOURCE).stream().flatMap(site -> byName.apply(site.name()).stream()),
                byName,
                PbsError.UNKNOWN_RESOURCE);
    }

    private Listing listing(Query query, PbsError ifMissing, Function<ConfigObject, FlatObject> shown) {
        return FlatObject.listing(
                query,
                viewer,
                () -> config.all(query.kind()).stream().map(shown),
                name -> config.find(query.kind(), name).map(shown),
                ifMissing);
    }

    private void addLoad(QueueLoad load, SortedMap<String, String> values) {
        values.put("total_jobs", Long.toString(load.totalJobs()));
        values.put("state_count", load.stateCount());
        load.assigned()
                .byName()
                .forEach((name, amount) -> config.resources()
                        .find(name)
                        .filter(ResourceDef::isConsumable)
                        .map(ResourceDef::type)
                        .map(type -> type == ValueType.SIZE
                                ? Size.inLargestUnit(amount).toString()
                                : type.format(amount))
                        .ifPresent(text -> values.put("resources_assigned." + name, text)));
    }

    private static FlatObject withDefaults(ConfigObject object) {
        SortedMap<String, String> values = object.kind().attributes().defaults();
        values.putAll(object.attributes());
        return new FlatObject(object.name(), values);
    }

    private static FlatObject resource(ResourceDef resource) {
        // PBS has no type for lengths of time, and lists them as numbers.
        ValueType type = resource.type() == ValueType.DURATION ? ValueType.LONG : resource.type();
        SortedMap<String, String> values =
                new TreeMap<>(Map.of("type", type.name().toLowerCase(Locale.ROOT)));
        if (!resource.flags().isEmpty()) {
            values.put("flag", resource.flags());
        }
        if (resource.provision() != null) {
            values.putAll(resource.provision().attributes());
        }
        return new FlatObject(resource.name(), values);
    }
}
