package org.millrace.model.alternative;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * What a {@code qalter} asks of a job's list of requests.
 *
 * @param replaces the lists take the place of the old ones; else each holds the changes to the old one at its place
 */
public record ListChange(boolean replaces, List<SortedMap<String, String>> lists) {

    /**
     * @param groups as between the {@code --OR}s, if that was used
     * @param resources the other changes, where an empty value unsets
     * @param count how many requests the job has
     */
    public static ListChange of(
            List<? extends Map<String, String>> groups,
            SortedMap<String, String> resources,
            int count,
            Expansion expansion) {
        if (replaces(groups, resources)) {
            return new ListChange(true, expansion.expand(groups, resources));
        }
        List<SortedMap<String, String>> same = Collections.nCopies(count, resources);
        String parts = resources.get(JobWideParts.NAME);
        return new ListChange(false, parts == null ? same : JobWideParts.laidOver(same, parts, expansion.catalog()));
    }

    public static boolean replaces(List<? extends Map<String, String>> groups, Map<String, String> resources) {
        return !groups.isEmpty() || resources.containsKey(JsonSelect.NAME) || ResourceLists.describesChunks(resources);
    }
}
