package org.millrace.server.hook;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.ifl.call.Call;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.ListChange;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.request.Request;
import org.millrace.model.status.Status;

/** Passes a change through {@code modifyjob} hooks, once for each alternative that it leaves the job with. */
final class AlterationHooks {
    private final HookChain chain;
    private final ClusterView cluster;
    private final Status before;

    AlterationHooks(HookChain chain, ClusterView cluster, Status before) {
        this.chain = chain;
        this.cluster = cluster;
        this.before = before;
    }

    /** @param event has the changes to all but resources */
    Screened screen(Call.AlterJob call, HookCall event) {
        SortedMap<String, String> resources = ResourceLists.among(call.changes());
        List<Request> old = cluster.alternativesOf(before);
        ListChange change =
                ListChange.of(call.requests(), resources, Math.max(1, old.size()), Expansion.of(cluster.config()));
        AlternativeRounds rounds =
                new AlternativeRounds(chain, cluster, change.lists().size());
        List<Map<String, String>> lists = Alternatives.each(change.lists().size(), index -> {
            SortedMap<String, String> list = new TreeMap<>(change.lists().get(index));
            if (change.replaces() || isAffected(index)) {
                SortedMap<String, String> original = ClusterView.attributesOf(before);
                if (!change.replaces()
                        && !old.isEmpty()
                        && before.get(Alternatives.SELECTED).isEmpty()) {
                    original = ClusterView.withRequest(original, old.get(index));
                }
                list.putAll(
                        rounds.run(event.with("job_o", original), index, list).asTexts());
            }
            return list;
        });
        SortedMap<String, String> asked = requireNonNull(event.job());
        SortedMap<String, String> changes = new TreeMap<>(asked);
        changes.putAll(rounds.toWhole().asTexts());
        boolean isList = change.replaces() && (lists.size() > 1 || !ResourceLists.describesChunks(lists.get(0)));
        if (!isList) {
            // Where several are only changed, what hooks did to each goes with the screening.
            changes.putAll(ResourceLists.asAttributes(lists.size() == 1 ? lists.get(0) : resources));
        }
        return new Screened(
                new Call.AlterJob(call.job(), changes, isList ? lists : List.of()), rounds.screening(asked));
    }

    /** Once a job has started, only the chosen one can change. */
    private boolean isAffected(int index) {
        return before.get(Alternatives.SELECTED)
                .map(number -> Integer.parseInt(number) == index + 1)
                .orElse(true);
    }
}
