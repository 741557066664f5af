package org.millrace.server.hook;

import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.reservation.Specs;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.HookEvent;
import org.millrace.model.request.ResourceValues;
import org.millrace.schemas.envelope.Screening;

/** Passes a request for a reservation through {@code resvsub} hooks. */
final class ReservationHooks {
    private final HookChain chain;
    private final ClusterView cluster;
    private final Identity caller;

    ReservationHooks(HookChain chain, ClusterView cluster, Identity caller) {
        this.chain = chain;
        this.cluster = cluster;
        this.caller = caller;
    }

    Screened screen(Call.SubmitReservation call) {
        SortedMap<String, String> asked = canonical(call.attributes());
        SortedMap<String, String> shown = new TreeMap<>(asked);
        shown.putAll(Specs.firstTimes(asked, Instant.now()));
        shown.put("Reserve_Owner", caller.toString());
        shown.put("Submit_Host", caller.host());
        Changes changes = chain.run(
                        new HookCall(HookEvent.RESVSUB, caller.user(), caller.host(), shown, Map.of()), cluster)
                .orThrow();
        SortedMap<String, String> setByHooks = new TreeMap<>();
        changes.values().keySet().forEach(name -> setByHooks.put(name, asked.getOrDefault(name, "")));
        return new Screened(
                new Call.SubmitReservation(
                        changes.appliedTo(asked), call.destination(), call.hosts(), call.waitSeconds()),
                new Screening(setByHooks, null));
    }

    /** Names and values have many spellings, and a hook checks for one. */
    private SortedMap<String, String> canonical(Map<String, String> given) {
        SortedMap<String, String> canonical = new TreeMap<>();
        given.forEach((name, value) -> {
            AttributeDef attribute = AttributeTable.RESERVATION.require(name);
            String part = AttributeTable.partOf(name);
            if (attribute.holdsResources()) {
                canonical.put(
                        Changes.RESOURCE + part,
                        ResourceValues.jobWide(part, value, cluster.config().resources()));
            } else if (!value.isEmpty()) {
                canonical.put(part.isEmpty() ? attribute.name() : name, attribute.canonical(value));
            }
        });
        return canonical;
    }
}
