package org.millrace.server.hook;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.ResourceValues;
import org.millrace.schemas.envelope.Screening;

/** Runs an event's hooks once for each alternative. What they do to resources stays with that one. */
final class AlternativeRounds {
    private final boolean several;
    private final SortedMap<String, String> resourcesSetByHooks = new TreeMap<>();
    private final List<Screening.Edit> edits = new ArrayList<>();
    private final HookChain chain;
    private final ClusterView cluster;
    private Changes toWhole = Changes.NONE;

    /** @param count how many alternatives there are */
    AlternativeRounds(HookChain chain, ClusterView cluster, int count) {
        this.chain = chain;
        this.cluster = cluster;
        this.several = count > 1;
    }

    /**
     * @param call whose job has no resources yet, and none of the changes of earlier rounds
     * @param given this alternative's resources, where an empty value unsets
     * @return what the hooks did to them
     */
    Changes run(HookCall call, int index, Map<String, String> given) {
        SortedMap<String, String> shown = toWhole.appliedTo(requireNonNull(call.job()));
        given.forEach((name, value) -> shown.put(
                Changes.RESOURCE + name,
                value.isEmpty() && call.event() == HookEvent.MODIFYJOB
                        ? ""
                        : ResourceValues.jobWide(name, value, cluster.config().resources())));
        HookCall round = new HookCall(call.event(), call.requestor(), call.requestorHost(), shown, call.details());
        Changes changes =
                chain.run(round.with("alternative", index + 1), cluster).orThrow();
        toWhole = toWhole.then(changes.without(Changes.RESOURCE));
        Changes toResources = changes.under(Changes.RESOURCE);
        toResources
                .asTexts()
                .forEach((name, value) -> note(new Screening.Edit(index, name, given.getOrDefault(name, ""), value)));
        return toResources;
    }

    private void note(Screening.Edit edit) {
        if (!several) {
            resourcesSetByHooks.put(Changes.RESOURCE + edit.resource(), edit.given());
            return;
        }
        // It would renumber the alternatives, and add some that no hook has seen.
        if (!Expansion.isPlain(Map.of(edit.resource(), edit.value()))) {
            throw PbsError.HOOK_ERROR.saying(
                    "request rejected by filter hook: it cannot make several alternatives of one");
        }
        edits.add(edit);
    }

    /** What all the rounds did to anything but resources. */
    Changes toWhole() {
        return toWhole;
    }

    /** @param given the attributes as the caller gave them */
    Screening screening(Map<String, String> given) {
        SortedMap<String, String> setByHooks = new TreeMap<>(resourcesSetByHooks);
        toWhole.without(Changes.VARIABLE)
                .values()
                .keySet()
                .forEach(name -> setByHooks.put(name, given.getOrDefault(name, "")));
        return new Screening(setByHooks, List.copyOf(edits), null);
    }
}
