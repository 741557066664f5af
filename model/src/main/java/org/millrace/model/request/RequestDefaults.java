package org.millrace.model.request;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a request gets where it is silent. The queue's values are already laid over the server's.
 *
 * @param resources {@code resources_default}
 * @param chunk {@code default_chunk}
 */
public record RequestDefaults(SortedMap<String, String> resources, SortedMap<String, String> chunk) {
    /** The defaults of a new cluster. */
    public static RequestDefaults initial() {
        return new RequestDefaults(new TreeMap<>(Map.of("ncpus", "1")), new TreeMap<>(Map.of("ncpus", "1")));
    }
}
