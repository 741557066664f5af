package org.millrace.tools.pbs.submit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.JobWideParts;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.alternative.ListChange;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.tools.pbs.submit.text.Choice;

/** The alternatives that a job is submitted with: those of its command line, over its script's, over the defaults. */
final class RequestList {
    private static final Pattern NUMBERED = Pattern.compile("in alternative (\\d+)");

    private final Supplier<Expansion> site;

    /** From the strongest to the weakest. */
    private final List<ResourceLayer> layers = new ArrayList<>();

    private List<SortedMap<String, String>> lists = List.of(new TreeMap<>());

    /** Whether the lists say which alternatives there are, and do not only add to a weaker layer's. */
    private boolean settled;

    /** @param site asked only if there are alternatives */
    RequestList(Supplier<Expansion> site) {
        this.site = site;
    }

    List<Map<String, String>> lists() {
        return List.copyOf(lists);
    }

    /** Fills in from a layer that is weaker than all before it. */
    void underlay(ResourceLayer weaker) {
        layers.add(weaker);
        if (settled) {
            fillFrom(survivorsOf(weaker));
        } else if (onlyAddsByPosition(weaker)) {
            fillFrom(weaker.shared());
        } else {
            List<SortedMap<String, String>> own = weaker.alternatives(site);
            SortedMap<String, String> stronger = lists.get(0);
            List<SortedMap<String, String>> changes = Expansion.isPlain(stronger)
                    ? Collections.nCopies(own.size(), stronger)
                    : ListChange.of(List.of(), stronger, own.size(), site.get()).lists();
            lists = IntStream.range(0, own.size())
                    .mapToObj(index -> ResourceLists.filled(changes.get(index), own.get(index)))
                    .toList();
            settled = lists.size() > 1 || ResourceLists.describesChunks(lists.get(0));
        }
    }

    /** Default arguments that make an ordinary job go to each alternative, as they would to that job. */
    void underlayDefaults(ResourceLayer defaults) {
        if (defaults.isOrdinary()) {
            layers.add(defaults);
            fillFrom(defaults.shared());
        } else {
            underlay(defaults);
        }
    }

    /** A {@code job_wide} with no chunks beside it waits for those of a weaker layer. */
    private static boolean onlyAddsByPosition(ResourceLayer layer) {
        return !layer.hasSeveralGroups() && !ListChange.replaces(List.of(), layer.shared());
    }

    /** Its own chunks are never read, so that a command line can stand in for a directive that would be refused. */
    private Map<String, String> survivorsOf(ResourceLayer replaced) {
        SortedMap<String, String> shared = replaced.shared();
        if (lists.size() > 1) {
            return ResourceLists.jobWide(shared, site.get().catalog());
        }
        if (!replaced.hasSeveralGroups()
                && !shared.containsKey(JobWideParts.NAME)
                && !shared.containsKey(JsonSelect.NAME)) {
            return shared;
        }
        ResourceCatalog catalog = site.get().catalog();
        return ResourceLists.jobWide(ResourceLists.sharedBy(replaced.alternatives(site), catalog), catalog);
    }

    private void fillFrom(Map<String, String> weaker) {
        lists = lists.stream().map(list -> ResourceLists.filled(list, weaker)).toList();
    }

    /** The options that have had an effect, from the weakest to the strongest. */
    List<Choice> choices() {
        return choicesIn(lists);
    }

    /** Those of the alternative that a refusal names, else of all. */
    List<Choice> suspectsOf(PbsException refusal) {
        Matcher named = NUMBERED.matcher(refusal.advice());
        int number = named.lookingAt() ? Integer.parseInt(named.group(1)) : 0;
        return number >= 1 && number <= lists.size() ? choicesIn(List.of(lists.get(number - 1))) : choices();
    }

    private List<Choice> choicesIn(List<SortedMap<String, String>> wanted) {
        Set<Map.Entry<String, String>> unexplained = new HashSet<>();
        wanted.forEach(list -> unexplained.addAll(list.entrySet()));
        List<Choice> found = new ArrayList<>();
        for (ResourceLayer layer : layers) {
            List<Choice> expanded = layer.expandedChoices();
            found.addAll(
                    0,
                    layer.choices().stream()
                            .filter(choice -> unexplained.remove(Map.entry(choice.name(), choice.value()))
                                    || expanded.contains(choice))
                            .toList());
        }
        return found;
    }
}
