package org.millrace.projections.config;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.calendar.TimeWindows;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.order.UsageList;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.policy.Scheds;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.query.FlatObject;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.envelope.ShardId;

/** Answers queries for scheds, policies and time windows. */
public final class SchedListing {
    private final Viewer viewer;
    private final Config config;
    private final LiveFacts live;

    public SchedListing(Viewer viewer, LiveFacts live) {
        this.viewer = viewer;
        this.config = viewer.config();
        this.live = live;
    }

    /**
     * Policy settings are shown only where they are set, as a printed default would hide the server's value. Those
     * of preemption, which the server does not have, are always shown, as in PBS.
     *
     * @param isInPass whether a partition's scheduler is part of the way through its waiting jobs
     */
    public Listing scheds(
            Query query, Predicate<String> isInPass, Function<String, SortedMap<String, Double>> usageIn) {
        Instant now = live.now();
        Function<ConfigObject, FlatObject> shown = sched -> {
            SortedMap<String, String> values = new TreeMap<>(sched.attributes());
            Scheds.ALIASES.forEach(name -> values.put(name, sched.text(name).orElseThrow()));
            AttributeTable.SCHED.defaults().forEach((name, value) -> {
                if (name.startsWith("preempt_")) {
                    values.putIfAbsent(name, value);
                }
            });
            Optional<String> partition = Scheds.partitionOf(sched);
            String instance = live.ownerOf(partition.map(ShardId::scheduler).orElse(ShardId.ADMISSION));
            if (instance.isEmpty()) {
                values.put("state", "down");
            } else {
                values.put("state", partition.filter(isInPass).isPresent() ? "scheduling" : "idle");
                values.put("owning_server_info", instance);
                values.put("sched_host", instance.replaceFirst(":\\d+$", ""));
            }
            PolicySettings settings = PolicySettings.ofSched(config, sched, now);
            if (query.attributes().contains(UsageList.ATTRIBUTE)) {
                partition.map(usageIn).ifPresent(usage -> values.put(UsageList.ATTRIBUTE, UsageList.format(usage)));
                UsageList.SETTINGS.forEach(name ->
                        values.compute(name, (same, own) -> settings.text(name).orElse(null)));
            }
            List<String> active = settings.activePolicies();
            if (!active.isEmpty()) {
                values.put("active_policy", String.join(",", active));
            }
            return new FlatObject(sched.name(), values);
        };
        return FlatObject.listing(
                query,
                viewer,
                () -> Scheds.all(config).stream().map(shown),
                name -> Scheds.find(config, name).map(shown),
                PbsError.UNKNOWN_SCHED);
    }

    public Listing policies(Query query) {
        return listing(query, PbsError.UNKNOWN_POLICY, policy -> new FlatObject(policy.name(), policy.attributes()));
    }

    public Listing windows(Query query) {
        Instant now = live.now();
        TimeWindows windows = TimeWindows.of(config);
        return listing(query, PbsError.UNKNOWN_TIME_WINDOW, window -> {
            SortedMap<String, String> values = AttributeTable.TIME_WINDOW.defaults();
            values.putAll(window.attributes());
            values.put("active", windows.isOpen(window.name(), now) ? "True" : "False");
            return new FlatObject(window.name(), values);
        });
    }

    private Listing listing(Query query, PbsError ifMissing, Function<ConfigObject, FlatObject> shown) {
        return FlatObject.listing(
                query,
                viewer,
                () -> config.all(query.kind()).stream().map(shown),
                name -> config.find(query.kind(), name).map(shown),
                ifMissing);
    }
}
