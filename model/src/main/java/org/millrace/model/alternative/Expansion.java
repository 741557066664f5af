package org.millrace.model.alternative;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.Limits;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.SelectChoices;
import org.millrace.model.request.SelectChoices.Extent;
import org.millrace.model.resource.ResourceCatalog;

/**
 * Turns every way of writing alternatives into one ordered list of plain resource lists.
 *
 * @param most how many there may be. They are counted before any is made
 */
public record Expansion(int most, ResourceCatalog catalog) {
    public static final String LIMIT = "max_alternatives";

    private static final String SELECT = "select";

    public static Expansion of(Config config) {
        return new Expansion(config.server().number(LIMIT).orElseThrow().intValue(), config.resources());
    }

    /** Whether it is one alternative as it stands. */
    public static boolean isPlain(Map<String, String> group) {
        return !group.containsKey(JsonSelect.NAME)
                && !group.containsKey(JobWideParts.NAME)
                && !SelectChoices.mayExpand(group.getOrDefault(SELECT, ""));
    }

    /**
     * @param groups as between the {@code --OR}s; with none, {@code common} is the only one
     * @param common as after {@code --ALL}
     */
    public List<SortedMap<String, String>> expand(
            List<? extends Map<String, String>> groups, Map<String, String> common) {
        if (groups.size() <= 1) {
            Map<String, String> only = groups.isEmpty() ? Map.of() : groups.get(0);
            if (only.containsKey(JsonSelect.NAME) || common.containsKey(JsonSelect.NAME)) {
                SortedMap<String, String> rest = new TreeMap<>(common);
                rest.putAll(only);
                return fromJson(requireNonNull(rest.remove(JsonSelect.NAME)), rest);
            }
            if (isPlain(only) && isPlain(common)) {
                return List.of(ResourceLists.filled(only, common));
            }
            return fromGroups(List.of(only), common);
        }
        return fromGroups(groups, common);
    }

    private List<SortedMap<String, String>> fromJson(String json, Map<String, String> common) {
        if (ResourceLists.describesChunks(common) || common.containsKey(JobWideParts.NAME)) {
            throw JsonSelect.refusal("jsonselect lists every alternative, so leave out select, nodes and job_wide");
        }
        List<SortedMap<String, String>> groups = new ArrayList<>();
        JsonSelect.read(json, catalog, group -> {
            if (groups.size() == most) {
                throw tooMany("more than " + most);
            }
            groups.add(group);
        });
        return fromGroups(groups, common);
    }

    private List<SortedMap<String, String>> fromGroups(
            List<? extends Map<String, String>> groups, Map<String, String> common) {
        requireRoom(groups, common);
        List<SortedMap<String, String>> all = new ArrayList<>();
        for (Map<String, String> group : groups) {
            String select = selectOf(group, common);
            List<SortedMap<String, String>> own = SelectChoices.mayExpand(select)
                    ? SelectChoices.expand(select).stream()
                            .map(one -> withSelect(group, one))
                            .toList()
                    : List.of(new TreeMap<>(group));
            String parts = group.get(JobWideParts.NAME);
            own = parts == null ? own : JobWideParts.laidOver(own, parts, catalog);
            String commonParts = parts == null ? common.get(JobWideParts.NAME) : null;
            List<? extends Map<String, String>> fillers = commonParts == null
                    ? Collections.nCopies(own.size(), common)
                    : JobWideParts.laidOver(Collections.nCopies(own.size(), common), commonParts, catalog);
            for (int index = 0; index < own.size(); index++) {
                SortedMap<String, String> whole = ResourceLists.filled(own.get(index), fillers.get(index));
                whole.remove(JobWideParts.NAME);
                all.add(whole);
            }
        }
        return all;
    }

    private void requireRoom(List<? extends Map<String, String>> groups, Map<String, String> common) {
        Extent total = new Extent(0, 0);
        for (Map<String, String> group : groups) {
            if (group.containsKey(JsonSelect.NAME) || common.containsKey(JsonSelect.NAME)) {
                throw JsonSelect.refusal("jsonselect lists every alternative, so it cannot be one of several groups");
            }
            String select = selectOf(group, common);
            Extent chunks =
                    SelectChoices.mayExpand(select) ? SelectChoices.measure(select) : new Extent(1, select.length());
            total = total.or(chunks.plus(new Extent(1, lengthBesideSelect(group) + lengthBesideSelect(common))));
        }
        if (total.count() > most) {
            throw tooMany(total.count() == Extent.CEILING ? "over a billion" : Long.toString(total.count()));
        }
        if (total.characters() > Limits.RECORD_BYTES) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("written out, the alternatives would take over " + (Limits.RECORD_BYTES >> 10)
                            + " KB; write equal chunks once, with a count");
        }
    }

    private static long lengthBesideSelect(Map<String, String> list) {
        return list.entrySet().stream()
                .filter(entry ->
                        !entry.getKey().equals(SELECT) && !entry.getKey().equals(JobWideParts.NAME))
                .mapToLong(entry ->
                        entry.getKey().length() + (long) entry.getValue().length())
                .sum();
    }

    private static String selectOf(Map<String, String> group, Map<String, String> common) {
        return (ResourceLists.describesChunks(group) ? group : common).getOrDefault(SELECT, "");
    }

    private static SortedMap<String, String> withSelect(Map<String, String> group, String select) {
        SortedMap<String, String> list = new TreeMap<>(group);
        list.put(SELECT, select);
        return list;
    }

    private PbsException tooMany(String count) {
        return PbsError.TOO_MANY_ALTERNATIVES
                .exception()
                .advising("the request has " + count + " alternatives, and the server has " + LIMIT + " = " + most);
    }
}
