package org.millrace.server.hook;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.reservation.Specs;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.HookEvent;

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
        SortedMap<String, String> asked = canonical(ResourceLists.besides(call.attributes()));
        List<SortedMap<String, String>> given =
                Expansion.of(cluster.config()).expand(call.requests(), ResourceLists.among(call.attributes()));
        SortedMap<String, String> shown = new TreeMap<>(asked);
        shown.putAll(Specs.firstTimes(asked, given, Instant.now()));
        shown.put("Reserve_Owner", caller.toString());
        shown.put("Submit_Host", caller.host());
        HookCall event = new HookCall(HookEvent.RESVSUB, caller.user(), caller.host(), shown, Map.of());
        AlternativeRounds rounds = new AlternativeRounds(chain, cluster, given.size());
        List<Map<String, String>> requests = Alternatives.each(
                given.size(),
                index -> rounds.run(event, index, given.get(index)).appliedTo(given.get(index)));
        return new Screened(
                new Call.SubmitReservation(
                        rounds.toWhole().appliedTo(asked),
                        call.destination(),
                        call.hosts(),
                        call.waitSeconds(),
                        requests),
                rounds.screening(asked));
    }

    /** Names and values have many spellings, and a hook checks for one. */
    private SortedMap<String, String> canonical(Map<String, String> given) {
        SortedMap<String, String> canonical = new TreeMap<>();
        given.forEach((name, value) -> {
            AttributeDef attribute = AttributeTable.RESERVATION.require(name);
            String part = AttributeTable.partOf(name);
            if (!value.isEmpty()) {
                canonical.put(part.isEmpty() ? attribute.name() : name, attribute.canonical(value));
            }
        });
        return canonical;
    }
}
