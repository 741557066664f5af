package org.millrace.projections.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.Version;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Place;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.projections.load.Loads;
import org.millrace.projections.load.NodeLoad;
import org.millrace.projections.load.Tenant;
import org.millrace.projections.query.FlatObject;
import org.millrace.projections.query.Viewer;
import org.millrace.projections.reservation.ReservedVnodes;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.provision.Provision;

/** Answers queries for vnodes and hosts from one snapshot. */
public final class NodeListing {
    private static final List<String> ALWAYS_ASSIGNED = List.of("mem", "ncpus", "vmem");

    /** A forced run may claim any number of CPUs, and each is an entry in {@code jobs}. */
    private static final int MOST_CPUS_LISTED = 65_536;

    private final NodeIndex nodes;
    private final Loads loads;
    private final ReservedVnodes reserved;
    private final Viewer viewer;
    private final Function<String, String> ownerOf;

    /** @param ownerOf gives the server instance for a vnode's name */
    public NodeListing(
            NodeIndex nodes, Loads loads, ReservedVnodes reserved, Viewer viewer, Function<String, String> ownerOf) {
        this.nodes = nodes;
        this.loads = loads;
        this.reserved = reserved;
        this.viewer = viewer;
        this.ownerOf = ownerOf;
    }

    public Listing answer(Query query) {
        if (query.options().contains(Query.Option.BY_HOST)) {
            return FlatObject.listing(query, viewer, this::hosts, this::host, PbsError.UNKNOWN_NODE);
        }
        return FlatObject.listing(
                query,
                viewer,
                () -> nodes.all().stream().map(this::vnode),
                name -> nodes.find(name).map(this::vnode),
                PbsError.UNKNOWN_NODE);
    }

    private Stream<FlatObject> hosts() {
        return nodes.all().stream()
                .map(entry -> entry.node().host())
                .distinct()
                .map(name -> host(name).orElseThrow());
    }

    /** A name that is no host's may still be a vnode's, which a user then means. */
    private Optional<FlatObject> host(String name) {
        List<FlatObject> vnodes = nodes.on(name).stream().map(this::vnode).toList();
        return vnodes.isEmpty()
                ? nodes.find(name).map(this::vnode)
                : Optional.of(HostSummary.of(name, vnodes, viewer.config().resources()));
    }

    private FlatObject vnode(NodeEntry entry) {
        Node node = entry.node();
        NodeLoad load = loads.ofVnode(node.name());
        SortedMap<String, String> values = new TreeMap<>();
        for (AttributeDef row : AttributeTable.NODE.all()) {
            if (row.defaultValue() != null) {
                values.put(row.name(), row.defaultValue());
            }
        }
        values.put("resources_available.host", node.host());
        values.put("resources_available.vnode", node.name());
        values.putAll(node.attributes());
        values.put("Mom", node.host());
        values.put("pbs_version", Version.PBS);
        values.put("state", state(node, load));
        values.put(
                "last_state_change_time", Long.toString(entry.stateChangedAt().getEpochSecond()));
        if (load.lastUsed() != null) {
            values.put("last_used_time", Long.toString(load.lastUsed().getEpochSecond()));
        }
        if (load.cpus().keySet().stream().anyMatch(Tenant::isRunning)) {
            values.put("jobs", jobs(load));
        }
        if (!reserved.on(node.name()).isEmpty()) {
            values.put(
                    "resv",
                    reserved.on(node.name()).stream()
                            .map(id -> id.at(viewer.config().serverName()))
                            .collect(Collectors.joining(", ")));
        }
        addAssigned(
                load,
                reserved.unusedOn(node.name(), load.cpus().keySet().stream().map(Tenant::job)),
                values);
        String owner = ownerOf.apply(node.name());
        values.put("owning_server_info", owner);
        values.put("server_instance_id", owner);
        return new FlatObject(node.name(), values);
    }

    private void addAssigned(NodeLoad load, Map<String, Long> reservedOnly, SortedMap<String, String> values) {
        for (ResourceDef resource : viewer.config().resources().all()) {
            String name = resource.name();
            long amount = load.assigned().of(name) + reservedOnly.getOrDefault(name, 0L);
            if (resource.isConsumedOnNodes()
                    && (amount != 0
                            || ALWAYS_ASSIGNED.contains(name)
                            || values.containsKey("resources_available." + name))) {
                values.put("resources_assigned." + name, resource.type().format(amount));
            }
        }
    }

    private String jobs(NodeLoad load) {
        List<String> entries = new ArrayList<>();
        load.cpus().forEach((tenant, cpus) -> {
            String id = tenant.job().at(viewer.config().serverName());
            long listed = tenant.isRunning() ? Math.max(1, Math.min(cpus, MOST_CPUS_LISTED)) : 0;
            for (long cpu = 0; cpu < listed; cpu++) {
                entries.add(id + "/" + entries.size());
            }
        });
        return String.join(", ", entries);
    }

    private String state(Node node, NodeLoad load) {
        StringJoiner states = new StringJoiner(",").setEmptyValue("free");
        if (!node.up()) {
            states.add("down");
        }
        if (node.offline()) {
            states.add("offline");
        }
        if (load.cpus().keySet().stream().anyMatch(tenant -> tenant.presence() == Tenant.Presence.MAINTENANCE)) {
            states.add("maintenance");
        }
        Provision provision = nodes.provisions().get(node.name());
        if (provision != null) {
            return states.add(provision.stage() == Provision.Stage.WAITING ? "wait-provisioning" : "provisioning")
                    .toString();
        }
        long cpus = Long.parseLong(node.attributes().getOrDefault("resources_available.ncpus", "0"));
        if (isExclusive(node)) {
            states.add("job-exclusive");
        } else if (cpus > 0 && load.assigned().of("ncpus") >= cpus) {
            states.add("job-busy");
        }
        String rule = node.attributes().getOrDefault("sharing", "default_shared");
        if (reserved.sharingOn(node.name()).stream()
                .anyMatch(asked -> sharing(rule, asked).compareTo(Place.Sharing.EXCL) >= 0)) {
            states.add("resv-exclusive");
        }
        return states.toString();
    }

    private boolean isExclusive(Node node) {
        return isHeld(node, Place.Sharing.EXCL)
                || nodes.on(node.host()).stream().anyMatch(entry -> isHeld(entry.node(), Place.Sharing.EXCLHOST));
    }

    private boolean isHeld(Node node, Place.Sharing how) {
        String rule = node.attributes().getOrDefault("sharing", "default_shared");
        return loads.ofVnode(node.name()).cpus().keySet().stream()
                .anyMatch(tenant -> tenant.isRunning() && sharing(rule, tenant.sharing()) == how);
    }

    /** What comes of a job's wish on a vnode with this {@code sharing}. */
    private static Place.Sharing sharing(String rule, Place.Sharing asked) {
        return switch (rule) {
            case "ignore_excl" -> Place.Sharing.SHARED;
            case "force_excl" -> Place.Sharing.EXCL;
            case "force_exclhost" -> Place.Sharing.EXCLHOST;
            case "default_excl" -> asked == Place.Sharing.DEFAULT ? Place.Sharing.EXCL : asked;
            case "default_exclhost" -> asked == Place.Sharing.DEFAULT ? Place.Sharing.EXCLHOST : asked;
            default -> asked;
        };
    }
}
