package org.millrace.commands.job.reservation;

import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.config.Config;
import org.millrace.model.request.Request;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.reservation.Reservation;

/** The attributes that a confirmed reservation gives its queue. */
final class QueueShape {
    private QueueShape() {}

    /** An empty value unsets. */
    static SortedMap<String, String> of(Reservation reservation, Config config) {
        Request request = reservation.spec().request();
        SortedMap<String, String> values = new TreeMap<>();
        values.put("enabled", "True");
        values.put("started", reservation.stage() == Reservation.Stage.RUNNING ? "True" : "False");
        values.put("partition", reservation.heldPlan().orElseThrow().partition());
        values.put(ReservedQueues.SHARING, request.place().sharing().name().toLowerCase(Locale.ROOT));
        values.put("resources_max.ncpus", request.resources().getOrDefault("ncpus", ""));
        values.put(
                "resources_max.walltime",
                Durations.format(reservation.occurrence().seconds()));
        // Only what was asked for: nodect is counted too, but does not limit how many jobs share a chunk.
        request.asked()
                .forEach((name, amount) -> config.resources()
                        .find(name)
                        .filter(resource -> resource.isConsumable() && !resource.isHostLevel())
                        .ifPresent(pooled -> values.put("resources_available." + name, amount)));
        values.put(ReservedQueues.RESOURCES, siteResourcesOf(request));
        restrict(values, "user", reservation.authorizedUsers(config.server().flag("flatuid")));
        restrict(values, "group", reservation.spec().attribute("Authorized_Groups"));
        restrict(values, "host", reservation.spec().attribute("Authorized_Hosts"));
        return values;
    }

    private static String siteResourcesOf(Request request) {

        return request.resourceNames()
                .filter(name -> ResourceCatalog.BUILT_IN.find(name).isEmpty())
                .distinct()
                .collect(Collectors.joining(","));
    }

    private static void restrict(SortedMap<String, String> values, String what, Optional<String> list) {
        values.put("acl_" + what + "_enable", list.isPresent() ? "True" : "");
        values.put("acl_" + what + "s", list.orElse(""));
    }
}
